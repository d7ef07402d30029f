library(boot)
set.seed(1)
mean_and_variance <- function(x, i) c(mean(x[i]), var(x[i]) / length(x))
replicates <- boot(mtcars$mpg, mean_and_variance, 199)
replicates
boot.ci(replicates)
boot.ci(replicates, conf = c(0.8, 0.9), type = c("norm", "bca"), h = log, hinv = exp)
boot(mtcars$mpg, mean_and_variance, 20, strata = mtcars$cyl)
boot(1:5, function(x, i) i, 2, sim = "permutation")$t
boot(1:5, function(x, f) f, 2, sim = "balanced", stype = "f")$t
boot(precip, mean, 20, sim = "parametric", ran.gen = function(x, m) rexp(70, 1 / m), mle = 35)
fit <- glm(mpg ~ wt, data = mtcars)
cv.glm(mtcars, fit)$delta
cv.glm(mtcars, fit, K = 4)$delta
