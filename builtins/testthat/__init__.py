"""Tests and expectations, as `minir grade` uses them."""

VERSION = "3.2.3"
