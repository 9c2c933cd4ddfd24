"""From a training recipe to checkpoints."""
