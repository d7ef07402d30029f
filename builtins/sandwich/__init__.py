"""Covariance estimates that are robust to unequal or correlated errors."""

VERSION = "3.1-3"
