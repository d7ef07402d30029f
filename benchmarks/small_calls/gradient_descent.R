set.seed(1)
X <- cbind(1, rnorm(100), rnorm(100)); y <- X %*% 1:3 + rnorm(100); b <- rep(0, 3)
for (i in 1:2e5) b <- b - 0.01 * t(X) %*% (X %*% b - y) / 100
round(b, 4)
