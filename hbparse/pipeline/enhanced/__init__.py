"""Enhanced dependencies from a basic tree, after Schuster and Manning (2016)."""
