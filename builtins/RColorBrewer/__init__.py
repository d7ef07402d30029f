"""ColorBrewer's colour schemes."""
