"""The format on disk: schemas, shards, the manifest, reading and verifying."""
