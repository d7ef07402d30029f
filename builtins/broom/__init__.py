"""Models and tests as tibbles."""

VERSION = "1.0.13"
