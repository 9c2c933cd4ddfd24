"""From datasets and recipes to batches. Nothing here knows of a model."""
