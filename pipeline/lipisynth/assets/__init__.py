"""Bundled files, downloads, and the cache keyed by content."""
