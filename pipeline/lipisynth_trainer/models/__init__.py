"""Recognisers and their parts. Feature maps are [batch, channels, rows, columns] throughout."""
