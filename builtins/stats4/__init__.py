"""Maximum likelihood for any model that can be written as an R function."""
