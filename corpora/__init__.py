"""Bundled word lists and background photos, installed as the package `lipisynth_corpora`."""
