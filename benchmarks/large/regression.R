set.seed(1); n <- 1e6
d <- as.data.frame(matrix(runif(n * 20), n)); d$y <- d$V1 + runif(n)
head(coef(summary(lm(y ~ ., d))), 3)
