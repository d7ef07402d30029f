"""The carData package."""

VERSION = "3.0-6"
