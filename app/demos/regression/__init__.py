"""Two-layer networks for regression (sections 5.1, 5.3 and 5.5)."""
