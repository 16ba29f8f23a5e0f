"""A model's data, the two back ends that compute with it, and their compiled code."""
