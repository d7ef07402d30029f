set.seed(4)
odd <- seq(1, 150, 2)
for (k in 1:4) {
  guess <- class::knn(iris[odd, 1:2], iris[-odd, 1:2], iris$Species[odd], k, prob = TRUE)
  cat(table(guess), sum(attr(guess, "prob")), "\n")
}
table(class::knn.cv(iris[1:2], iris$Species, 3, use.all = FALSE))
runif(1)
