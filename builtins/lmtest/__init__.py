"""Tests of linear models and of their assumptions."""
