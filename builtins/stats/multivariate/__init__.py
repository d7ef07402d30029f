"""Distances, clustering, and the reduction of many variables to few."""
