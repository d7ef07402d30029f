"""Worker processes for code that is not trusted: their limits, files and messages."""
