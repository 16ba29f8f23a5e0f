"""`hbparse annotate`: the editor of treebanks."""
