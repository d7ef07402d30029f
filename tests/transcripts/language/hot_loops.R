# Long enough to run natively, and each leaves native code part of the way through.
why <- function(expr) tryCatch(expr, error = conditionMessage, warning = conditionMessage)
total <- 0L
why(for (i in 1:200000) total <- total + i)
c(i, total)
x <- as.numeric(1:100000); x[70000] <- NA; above <- 0
why(for (i in seq_along(x)) if (x[i] > 10) above <- above + 1)
c(i, above)
counts <- integer(5)
for (i in 1:100000) counts[i %% 5 + 1] <- counts[i %% 5 + 1] + if (i == 60000) 0.5 else 1L
counts
grown <- c()
for (i in 1:100000) { grown[length(grown) + 1] <- i / 2; if (i %% 40000 == 0) print(i) }
c(length(grown), sum(grown))
set.seed(1); best <- -Inf
for (i in 1:50000) best <- max(best, rnorm(1) + runif(1) - rexp(1, 2) + sample(6, 1) + rpois(1, 1))
c(best, runif(1))
set.seed(2)
summary(replicate(20000, { x <- sample(women$height, replace = TRUE); sd(x) / mean(x) }))
summary(replicate(20000, sum(sample(10) == 1:10)))
fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
str(list(fib(24), fib(24L), fib(1L)))
calls <- 0
checked <- function(n) { calls <<- calls + 1; if (n == 90000) stop("too far"); n }
why(for (i in 1:100000) total <- checked(i) + checked(1))
c(calls, total)
table(sapply(sapply(1:30000, function(i) if (i == 20000) "text" else if (i == 25000) 1L else i / 2, simplify = FALSE), class))
for (i in 1:100000) { if (i == 80000) sqrt <- function(x) -1; last <- sqrt(i) }
last
rm(sqrt)
merge_sort <- function(x) {
  if (length(x) < 2) return(x)
  half <- length(x) %/% 2
  a <- merge_sort(x[1:half]); b <- merge_sort(x[(half + 1):length(x)])
  i <- j <- 1
  for (k in seq_along(x)) {
    if (j > length(b) || (i <= length(a) && a[i] <= b[j])) { x[k] <- a[i]; i <- i + 1 } else { x[k] <- b[j]; j <- j + 1 }
  }
  x
}
quick_sort <- function(v) if (length(v) < 2) v else { rest <- v[-1]; c(quick_sort(rest[rest < v[1]]), v[1], quick_sort(rest[rest >= v[1]])) }
for (v in list(runif(8000), sample(8000), c(a = 2, b = 1, c = 3), c("b", "a"))) {
  print(c(identical(unname(merge_sort(v)), unname(sort(v))), identical(quick_sort(v), sort(v))))
}
tail(quick_sort(c(runif(300), Inf)), 1)
slope <- function(y) c(y[2], -y[1]); y <- c(1, 0)
for (i in 1:50000) y <- y + 1e-4 * slope(y)
y
