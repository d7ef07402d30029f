"""The pipe `%>%` and its relatives."""

VERSION = "2.0.4"
