"""The public names. docs/api.md describes them."""
