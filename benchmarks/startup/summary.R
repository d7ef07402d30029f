set.seed(1); summary(rnorm(10))
