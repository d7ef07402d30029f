set.seed(1); n <- 5e5
d <- as.data.frame(matrix(runif(n * 10), n)); d$y <- runif(n) < plogis(d$V1 - d$V2)
head(coef(glm(y ~ ., binomial, d)), 3)
