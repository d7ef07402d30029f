"""Covariance estimates that are robust to unequal or correlated errors."""
