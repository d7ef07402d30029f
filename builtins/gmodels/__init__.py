"""Cross tables in the styles of SAS and SPSS."""

VERSION = "2.19.1"
