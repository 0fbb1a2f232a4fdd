"""The built-in learner: features, a network and a linear model, and their training."""
