"""Decoders for the transition system. Each is a generator over one sentence's search tree."""
