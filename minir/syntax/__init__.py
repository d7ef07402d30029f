"""R source text to calls, and back."""
