"""R's graphics package."""
