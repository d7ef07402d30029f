fails <- function(e) cat(tryCatch({ e; "no error" }, error = conditionMessage), "\n")
said <- function(e) invisible(withCallingHandlers(e, message = function(m) { cat(conditionMessage(m)); invokeRestart("muffleMessage") }))
speed <- 1
said(attach(cars))
said(attach(cars))
search()[1:3]
mean(dist)
detach(cars)
detach()
fails(detach(cars))
cats <- 1
said(library(MASS))
dim(birthwt)
detach("package:MASS")
exists("birthwt")
dim(MASS::birthwt)
fails(library(absent))
print(suppressWarnings(require(absent)))
print(requireNamespace("absent", quietly = TRUE))
fails(stats::absent)
"MASS" %in% rownames(installed.packages())

data(beavers)
ls(pattern = "^beaver")
print(data(list = "Animals", package = "MASS"))
tryCatch(data(absent), warning = conditionMessage)
c(length(co2), nrow(CO2), nrow(ggplot2::diamonds), nrow(carData::Duncan), nrow(boot::city))

v <- numeric_version(c("1.2.3", "1.10", "1.2"))
sort(v)
v > "1.2.0"
packageVersion("MASS")$major
getRversion()
R.version.string
citation()
