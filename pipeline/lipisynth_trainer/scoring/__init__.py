"""Using a trained model: reading, scoring and exporting."""
