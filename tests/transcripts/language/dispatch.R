speak <- function(x, ...) UseMethod("speak")
speak.default <- function(x, loud = FALSE, ...) cat("default", loud, "\n")
speak.dog <- function(x, ...) { cat("dog\n"); NextMethod(loud = TRUE) }
speak.puppy <- function(x, ...) { cat(.Generic, deparse(substitute(x)), "\n"); NextMethod() }
speak.numeric <- function(x, ...) print(sys.call())
speak.matrix <- function(x, ...) cat("matrix\n")
rex <- structure(list(), class = c("puppy", "dog"))
speak(rex); speak(1L); speak(diag(2)); speak("a")
money <- function(v) structure(v, class = "money")
Ops.money <- function(e1, e2) { v <- NextMethod(); if (.Generic == "+") money(unclass(v)) else unclass(v) }
Math.money <- function(x, ...) money(get(.Generic)(unclass(x), ...))
Summary.money <- function(..., na.rm = FALSE) paste(.Generic, "of money")
print.money <- function(x, ...) cat("$", format(unclass(x)), "\n")
`[.money` <- function(x, i) money(NextMethod())
length.money <- function(x) 99L
m <- money(c(1.26, 4))
for (i in 1:2) { print(m + 1); print(2 < m); print(m[i]); print(length(m)) }
round(m, 1); max(m); list(m)
`$.record` <- function(x, name) paste("field", name)
`$<-.record` <- function(x, name, value) { attr(x, name) <- value; x }
r <- structure(list(), class = "record")
for (i in 1:2) { r$size <- i; print(r$size) }
attr(r, "size")
mean.character <- function(x, ...) "no mean"
mean("a")
