set.seed(2)
a <- sample(c("A", "C", "G", "T"), 1300, TRUE); b <- sample(c("A", "C", "G", "T"), 1300, TRUE)
d <- matrix(0, 1301, 1301); d[, 1] <- d[1, ] <- 0:1300
for (i in seq_along(a)) for (j in seq_along(b))
  d[i + 1, j + 1] <- min(d[i, j + 1] + 1, d[i + 1, j] + 1, d[i, j] + (a[i] != b[j]))
d[1301, 1301]
