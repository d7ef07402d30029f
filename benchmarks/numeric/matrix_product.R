set.seed(1); n <- 320
a <- matrix(runif(n * n), n); b <- matrix(runif(n * n), n); product <- matrix(0, n, n)
for (i in 1:n) for (j in 1:n) {
  s <- 0
  for (k in 1:n) s <- s + a[i, k] * b[k, j]
  product[i, j] <- s
}
sum(product)
