"""The one fit and predict, scikit-learn's conventions, and the user's own classifier."""
