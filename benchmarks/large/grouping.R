set.seed(1); n <- 1e6
d <- data.frame(a = sample(1000, n, TRUE), b = sample(letters, n, TRUE), x = rnorm(n))
head(aggregate(x ~ a + b, d, mean), 3)
max(table(d$a, d$b))
