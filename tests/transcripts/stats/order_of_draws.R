# Where two arguments draw, the one that R evaluates first gets the earlier numbers.
set.seed(1)
for (turn in 1:40) {
  part <- mtcars[sample(32, 2), sample(11, 3)]
  r <- cor(rnorm(5), runif(5))
}
part
r
approx(runif(4), rnorm(4), n = 3)
lowess(runif(4), rnorm(4))
setNames(runif(2), sample(letters, 2))
ave(runif(4), sample(2, 4, TRUE))
findInterval(runif(5), sort(runif(9)))
