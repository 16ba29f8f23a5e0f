"""Documents, and splitting them into sentences and words."""
