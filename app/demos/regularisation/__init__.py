"""Regularisation and invariance (section 5.5)."""
