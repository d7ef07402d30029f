for (kind in c("L'Ecuyer-CMRG", "Wichmann-Hill", "Marsaglia-Multicarry", "Super-Duper", "Knuth-TAOCP-2002")) {
  set.seed(7, kind)
  print(RNGkind()[1])
  print(c(runif(1), rnorm(2), sample(100, 2)))
  saved <- .Random.seed
  print(head(saved, 7))
  first <- rexp(1)
  .Random.seed <- saved
  print(first == rexp(1))
}
RNGkind("default")
runif(1)
for (method in c("Box-Muller", "Kinderman-Ramage", "default")) {
  set.seed(7, normal.kind = method)
  cat(RNGkind()[2], .Random.seed[1], rnorm(3), rnorm(1), sum(rnorm(2001)), rt(2, 4), "\n")
}
RNGversion("3.5.0")
set.seed(7)
sample(10)
