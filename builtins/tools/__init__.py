"""Tools for file names and text."""
