"""Bundled fonts, installed as the package `lipisynth_fonts`."""
