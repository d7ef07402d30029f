why <- function(expr) tryCatch(expr, error = conditionMessage)
f <- function(alpha, beta = alpha * 2, ..., gamma = 3) c(alpha, beta, gamma, ...length())
f(1); f(be = 5, 1); f(1, 2, 3, gam = 4); f(1, , gamma = 0)
why((function(ab, ac) 1)(a = 1))
why((function(a) 1)(1, b = 2, 3))
why((function(a) 1)(a = 1, a = 2))
why((function(a) a)())
why((function(a = a) a)())
why((function(...) ..3)(1))
late <- function(a) { x <<- 2; a }
for (k in 1:30) { x <- 1; seen <- late(x + 1) }
seen
adders <- list()
for (i in 1:30) adders[[i]] <- (function(k) function(x) x + k)(i)
adders[[1]](0)
inner <- function(y) missing(y)
outer <- function(x, z = 1) c(inner(x), inner(z), missing(z))
outer(); outer(1, 2)
label <- function(x, ...) { force(x); c(deparse(substitute(x)), deparse(substitute(list(...)))) }
label(1 + 2, a, b = c)
peek <- function() eval.parent(quote(substitute(v)))
user <- function(v) { v + 1; peek() }
for (k in 1:30) shown <- user(k * 2)
shown
g <- function(x, ...) match.call()
g(1, 2, b = 3); (function(...) g(...))(1, k + 1)
(function(x, ...) match.call(expand.dots = FALSE))(1, 2, b = 3)
pick <- function(kind = c("linear", "logistic")) match.arg(kind)
pick(); pick("log"); why(pick("l"))
do.call("paste", list("a", "b", sep = "-"))
rows <- function(m, i) m[i, 1]
for (k in 1:30) all_rows <- rows(matrix(1:4, 2))
all_rows
table <- 1:3; c <- 4
c(table, c)
(function(...) ...names())(a = 1, 2)
(function(...) nargs())(1, 2, 3)
formals(f)$gamma; body(f); args(pick)
bquote(f(.(k), ..(list(1, 2))), splice = TRUE)
