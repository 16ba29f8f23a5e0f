"""Batched inference on plain arrays: many sentences' searches share each matrix product."""
