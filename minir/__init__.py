"""minir: R for learning and teaching statistics."""
