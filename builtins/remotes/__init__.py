"""Installing packages from GitHub, archives and folders."""

VERSION = "2.5.0"
