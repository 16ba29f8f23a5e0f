"""From a network's scores to trees, for a batch of sentences."""
