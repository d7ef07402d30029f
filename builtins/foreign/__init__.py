"""Reading SPSS, Stata, SAS and Minitab files into data frames."""

VERSION = "0.8-91"
