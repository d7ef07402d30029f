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
