"""The network on plain arrays, for parsing."""
