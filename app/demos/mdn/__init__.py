"""Inverse problems and mixture density networks (section 5.6)."""
