"""Learning to split raw text, from a treebank's own spacing."""
