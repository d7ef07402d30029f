# Writes the SPSS, Stata and SAS files that system.file() finds, from published data sets.
# Run it with GNU R from the project's root.
library(haven)
place <- function(name) file.path("builtins", "haven", "files", "examples", name)

write_sav(iris, place("iris.sav"))

flowers <- transform(iris, Species = as.character(Species))
stata <- setNames(flowers, tolower(gsub(".", "", names(flowers), fixed = TRUE)))
for (i in seq_along(stata)) attr(stata[[i]], "label") <- names(flowers)[i]
write_dta(stata, place("iris.dta"))

suppressWarnings(write_sas(setNames(flowers, chartr(".", "_", names(flowers))), place("iris.sas7bdat")))

electric <- read_sav(system.file("files", "electric.sav", package = "foreign"), user_na = TRUE)
attr(electric, "label") <- NULL
write_sav(electric, file.path("builtins", "foreign", "files", "files", "electric.sav"))
