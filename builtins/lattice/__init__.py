"""The lattice package."""
