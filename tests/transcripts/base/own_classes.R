# Classes that share a name with those of packages that are not loaded.
structure(list(n = 1), class = "Period")
structure(list(n = 1), class = "unit")
plain <- structure(data.frame(a = 1:2), class = c("tbl_df", "tbl", "data.frame"))
plain
plain[, 1]
tryCatch(months(1), error = conditionMessage)
# callNextMethod's value is visible.
setClass("Animal", representation(legs = "numeric"))
setClass("Dog", contains = "Animal")
setGeneric("speak", function(x) standardGeneric("speak"))
setMethod("speak", "Animal", function(x) cat("...\n"))
setMethod("speak", "Dog", function(x) callNextMethod())
speak(new("Dog"))
# str uses format once `[` keeps the class.
format.money <- function(x, ...) paste0("$", unclass(x))
price <- structure(c(1200.123, 3.5), class = "money")
str(price)
"[.money" <- function(x, i) structure(unclass(x)[i], class = "money")
str(price)
formatC(c("abcdef", "b"), width = 3)
formatC(c("abcdef", "b"), width = -3)
# Loading a package brings its methods.
invisible(loadNamespace("tibble"))
plain[, 1]
