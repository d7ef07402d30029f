"""What helps people learn and teach: hints, help, completion, grading and knitting."""
