"""R's datasets package."""
