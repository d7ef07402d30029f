for (kind in c("L'Ecuyer-CMRG", "Wichmann-Hill")) {
  set.seed(7, kind)
  print(RNGkind()[1])
  print(c(runif(1), rnorm(2), sample(100, 2)))
  saved <- .Random.seed
  print(saved)
  first <- rexp(1)
  .Random.seed <- saved
  print(first == rexp(1))
}
RNGkind("default")
runif(1)
