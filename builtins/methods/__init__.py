"""R's methods package."""
