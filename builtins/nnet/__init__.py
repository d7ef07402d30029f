"""Multinomial logistic regression."""

VERSION = "7.3-21"
