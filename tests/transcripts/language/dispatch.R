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
# NextMethod passes on what the method has made of its arguments.
g <- function(x, ...) UseMethod("g")
g.default <- function(x, k = 0, ...) { print(unclass(x)); print(k); print(substitute(x)); print(substitute(k)); print(sys.call()); print(missing(k)) }
g.a <- function(x, k = 9, ...) { x <- 100; k <- 7; NextMethod() }
o <- structure(1, class="a")
g(o, 2+3)
g(o)
g.a <- function(x, ...) { NextMethod() }
g(o, k=2+3)
g.a <- function(x, ...) { NextMethod("g", x, 44) }
g(o)
`[<-.a` <- function(x, i, value) { value <- value * 2; i <- 2; NextMethod() }
o[1] <- 5; unclass(o)
`[.a` <- function(x, i) { x <- unclass(x) + 1; NextMethod() }
o[1]
Ops.a <- function(e1, e2) { e1 <- 50; NextMethod() }
o + 1
