"""The two papers' algorithms, and what runs them on a network's scores."""
