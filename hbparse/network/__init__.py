"""The networks in DyNet, for training and as the reference that the fast engine is held to."""
