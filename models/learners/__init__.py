"""What a method can ask: the built-in network, or the user's own classifier."""
