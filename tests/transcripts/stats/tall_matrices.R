# Columns from nearly orthogonal to nearly singular, with a known solution.
set.seed(1); n <- 30000
for (shift in c(0, 3, 2000, 1e6)) {
  X <- matrix(round(rnorm(n * 3) * 1024) / 1024 + shift, n); X <- rbind(X, X)
  e <- round(rnorm(n) * 1024) / 1024; e <- c(e, -e)
  fit <- lm(drop(X %*% 1:3) + e ~ X)
  print(c(max(abs(coef(fit)[-1] - 1:3)) < 1e-14 * (10 + 100 * shift), max(abs(resid(fit) - e)) < 1e-10 * (1 + shift)))
  print(signif(unname(c(coef(summary(fit))[2, 2], fit$effects[c(2, 20)], fit$qr$qraux[2], fit$qr$qr[50, 3])), 5))
}
names(resid(fit))[c(1, 999, 1000, 12345, 2 * n)]

# Rows that a sample misses, aliased columns, weights and a loose tolerance.
x <- rnorm(n); z <- x + rnorm(n) / 1000; y <- x + rnorm(n); rare <- seq_len(n) == 77
coef(lm(y ~ x + z + rare))
coef(lm(y ~ x + z + I(x - z)))
coef(lm(y ~ x + z, tol = 0.01))
coef(lm(y ~ x + z, weights = runif(n)))
unname(lm(y ~ gl(3, 1, n) - 1)$effects[1:5])
z[9] <- Inf
tryCatch(lm(y ~ x + z), error = conditionMessage)

decomposed <- qr(X - shift)
head(qr.Q(decomposed), 4)
qr.coef(decomposed, cbind(c(x, y), 1))
(components <- prcomp(matrix(rnorm(4 * n), n) %*% matrix(runif(16), 4), scale. = TRUE))
head(components$x, 3)

# Enough numbers for the cross-products to be shared among threads.
many <- matrix(runif(4.2e6), ncol = 7)
coef(lm(many[, 1] ~ many[, -1]))
