"""`--multilingual`: one network trained on the treebanks of many languages."""
