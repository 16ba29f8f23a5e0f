"""Arc-standard transitions with SWAP: moves, legality and the oracle. No numerics."""
