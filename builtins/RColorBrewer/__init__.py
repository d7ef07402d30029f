"""ColorBrewer's colour schemes."""

VERSION = "1.1-3"
