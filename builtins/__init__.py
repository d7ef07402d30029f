"""The built-in R packages, one folder each."""
