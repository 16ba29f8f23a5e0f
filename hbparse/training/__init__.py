"""Training: minibatches, losses, the loop, tuning on dev, and the cutoff model."""
