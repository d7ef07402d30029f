# Prints the seconds of single steps on large data, and of many calls on small data.
timed <- function(label, expr) cat(sprintf("%-28s %.3f\n", label, system.time(expr)[["elapsed"]]))
set.seed(1); n <- 1e6
d <- data.frame(id = sample(1e5, n, TRUE), x = round(rnorm(n), 5), y = runif(n), g = sample(letters, n, TRUE))
file <- tempfile(); write.csv(d, file, row.names = FALSE)
timed("read.csv, 1e6 rows", read.csv(file))
timed("merge", merge(d, data.frame(id = 1:1e5, z = runif(1e5))))
timed("aggregate", aggregate(x ~ g, d, mean))
timed("table", table(d$g, d$id %% 10L))
timed("order", order(d$g, d$y))
wide <- as.data.frame(matrix(runif(n * 20), n)); wide$y <- wide$V1 + runif(n)
timed("lm, 1e6 x 20", lm(y ~ ., wide))
half <- wide[1:5e5, 1:10]; half$y <- runif(5e5) < half$V1
timed("glm, 5e5 x 10", glm(y ~ ., binomial, half))
m <- matrix(rnorm(5e6), 1e5)
timed("prcomp, 1e5 x 50", prcomp(m))
timed("knn, 2e4 x 2e4 x 5", class::knn(m[1:2e4, 1:5], m[2e4 + 1:2e4, 1:5], factor(m[1:2e4, 6] > 0), 5))
small <- mtcars[1:30, ]
timed("2,000 lm, 30 rows", for (i in 1:2000) lm(mpg ~ wt + hp, small))
timed("2,000 glm, 30 rows", for (i in 1:2000) glm(am ~ wt, binomial, small))
timed("20,000 t.test, 30 values", for (i in 1:20000) t.test(small$mpg, small$hp))
timed("plot, 1e5 points", { pdf(tempfile()); plot(m[, 1], m[, 2]); dev.off() })
