library(haven)
library(foreign)
file <- function(name) file.path(Sys.getenv("TEST_DATA"), name)
spss <- read_sav(file("children.sav"))
spss$sex
spss$m
spss$day
as_factor(spss$p)
levels(as_factor(spss, levels = "both")$g)
attr(read_sav(file("children.sav"), user_na = TRUE)$m, "na_values")
read_dta(file("children.dta"))$tx
dput(read_sas(file("children.sas7bdat"))$day)
suppressWarnings(read.spss(file("children.sav"), to.data.frame = TRUE))
read.dta(file("children.dta"))[1:6]

copy <- tempfile()
write_sav(spss, copy)
identical(zap_formats(read_sav(copy))[1:5], zap_formats(spss)[1:5])
write.dta(iris, copy)
tail(read.dta(copy), 2)

head(read.spss(system.file("files", "electric.sav", package = "foreign"), to.data.frame = TRUE), 2)
names(read_dta(system.file("examples", "iris.dta", package = "haven")))
mean(read_sas(system.file("examples", "iris.sas7bdat", package = "haven"))$Sepal_Length)

writeLines(c(
  formatC("Minitab Portable Worksheet P1.1", width = -79),
  "%      3      1      3      0 height                                           .",
  " 1.700999976E+02-2.500000000E-01 3.000000000E+00"
), copy)
read.mtp(copy)
