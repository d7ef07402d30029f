"""Reading and writing delimited text as tibbles."""

VERSION = "2.2.0"
