"""The two papers' experiments: several runs, and a table."""
