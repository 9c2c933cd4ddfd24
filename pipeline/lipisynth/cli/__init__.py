"""The commands: they parse flags, call the public Python API and print."""
