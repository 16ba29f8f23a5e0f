"""The network in DyNet, for training and as the reference that the fast one is held to."""
