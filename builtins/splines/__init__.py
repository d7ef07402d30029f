"""Bases for regression splines."""
