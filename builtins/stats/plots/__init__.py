"""Plots of statistical objects."""
