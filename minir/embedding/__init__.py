"""minir inside Python programs."""
