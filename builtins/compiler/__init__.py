"""R's byte code compiler, whose work minir does unasked."""
