"""Minimising and integrating functions."""
