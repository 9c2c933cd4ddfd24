"""Recipes, and the jobs that join the parts below into datasets."""
