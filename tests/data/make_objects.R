# Writes objects.rds and objects.RData. Run it with GNU R in this folder.
e <- new.env()
e$a <- 1
e$self <- e
lockBinding("a", e)
adder <- function(n, m = n * 2) function(x) x + n + m
objects <- list(
  numbers = c(a = 1.5, b = NA, c = NaN, d = -Inf), whole = 1:10, text = c("é", NA, "", "a b\n\"c\"?"),
  latin = iconv("é", "UTF-8", "latin1"), deferred = as.character(1:3), sorted = sort(c(3, 1, 2)),
  mixed = list(c(TRUE, NA), 1i, as.raw(1:3), NULL), frame = head(iris, 3),
  grid = matrix(1:4, 2, dimnames = list(c("a", "b"), NULL)), call = quote(f(x, , y = 2)),
  pairs = pairlist(a = 1, 2), formula = y ~ x | g, env = e, lazy = adder(1 + 1),
  compiled = compiler::cmpfun(function(x, k = 2) { g <- function(u) u^k; for (i in 1:2) x <- g(x); x }),
  linear = lm(dist ~ speed, cars)
)
saveRDS(objects, "objects.rds", compress = "xz")
plain <- objects[1:8]
save(plain, file = "objects.RData", version = 2, ascii = TRUE, compress = "bzip2")
