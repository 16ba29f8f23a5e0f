"""Scores against gold trees, significance, and the comparison of decoders."""
