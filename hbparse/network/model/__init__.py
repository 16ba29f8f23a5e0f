"""What a trained model consists of, and its file."""
