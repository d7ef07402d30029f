# More rows than one layer of the search holds, with and without tied distances.
set.seed(1)
for (width in c(2, 12)) for (digits in c(1, 6)) for (k in c(1, 150)) {
  train <- round(matrix(rnorm(2500 * width), 2500), digits)
  test <- round(matrix(rnorm(40 * width), 40), digits)
  found <- class::knn(train, test, sample(3, 2500, TRUE), k, prob = TRUE)
  cat(paste(found, collapse = ""), sum(attr(found, "prob")), "\n")
}

# Enough points for the search to be shared among threads.
train <- matrix(rnorm(3600), 1200)
table(class::knn(train, matrix(rnorm(12000), 4000), rowSums(train) > 0, 3))
