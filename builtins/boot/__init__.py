"""The boot package."""
