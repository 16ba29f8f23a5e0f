"""Tags, features and lemmas."""
