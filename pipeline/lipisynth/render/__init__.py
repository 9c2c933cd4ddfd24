"""From a label to a picture of it."""
