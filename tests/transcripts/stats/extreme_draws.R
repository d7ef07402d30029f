# Each line ends with the next uniform, which shows where the stream was left.
drawn <- function(x) {
  set.seed(3)
  cat(format(sum(x + 0), digits = 15), runif(1), "\n")
}
drawn(rbinom(500, 2e9, 0.5))
drawn(rhyper(5, 3e9, 1e9, 1))
drawn(rhyper(500, 300, 1000, 290))
drawn(rhyper(1e5, 2e9, 1000, 1e9))
drawn(rbeta(5, 1e200, 1e200))
drawn(rchisq(3, Inf, ncp = 1))
drawn(rwilcox(20, 1:7, c(3, 0, 2.5)))
drawn(rsignrank(20, 0:9))
drawn(rpois(20, 1e300))
