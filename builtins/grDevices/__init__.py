"""R's grDevices package."""
