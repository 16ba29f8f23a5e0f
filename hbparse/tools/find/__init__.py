"""Searching trees with Grew's requests."""
