"""Reading `--lexicon`, and learning how the treebank differs from it."""
