"""Sentences and their words; reading and writing them."""
