"""Formulas, model frames, and linear and generalised linear models."""
