"""Finding the best values of a strategy's parameters."""
