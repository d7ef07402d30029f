"""Reading and writing SPSS, Stata and SAS files, with their labels."""

VERSION = "2.5.5"
