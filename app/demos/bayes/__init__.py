"""Bayesian neural networks (section 5.7)."""
