"""Tests of linear models and of their assumptions."""

VERSION = "0.9-40"
