"""Plans, the shard loop and Ray. Nothing here knows of images or audio."""
