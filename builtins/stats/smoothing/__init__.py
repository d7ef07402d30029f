"""Smooth curves through scattered points."""
