"""minir in notebooks: a kernel of its own, and magics for Python's."""
