"""Tidy evaluation: expressions that carry their environment, and run among columns."""

VERSION = "1.1.7"
