"""Melting tables into long form, and casting them back."""

VERSION = "1.4.5"
