"""`hbparse distil`: from a recipe to a model with its card. docs/distilling.md is the manual."""
