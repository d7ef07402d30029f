# Fits of many rows: well conditioned, nearly collinear, and aliased.
set.seed(11); n <- 5000
d <- data.frame(x = rnorm(n), z = runif(n), w = rpois(n, 2))
d$y <- rbinom(n, 1, plogis(d$x - d$z)); d$count <- rpois(n, exp(d$z)); d$year <- 2000 + d$x
show <- function(fit) print(c(coef(fit), deviance = deviance(fit), aic = AIC(fit), iter = fit$iter), digits = 9)
show(glm(y ~ x + z, binomial, d))
show(glm(y ~ x + z, binomial, d, weights = w))
show(glm(y ~ year + z, binomial, d))
show(glm(count ~ x + z + I(x + z), poisson, d))
show(glm(count ~ x + offset(z), poisson, d, start = c(1, 1)))
show(glm(z ~ x, Gamma("log"), d))
show(glm(z ~ x, gaussian, d))

# Likelihoods of moderate and of huge counts.
tab <- data.frame(dose = 1:4, dead = c(2, 5, 9, 14), alive = c(13, 10, 6, 0))
for (size in c(1, 1e6)) {
  show(glm(cbind(dead * size, alive * size) ~ dose, binomial, tab))
  show(glm(dead * size ~ dose, poisson, tab))
}

# A saturated model and a separated one are fitted twice, and warn once.
full <- glm(dead ~ factor(dose), poisson, tab)
c(round(deviance(full), 10) == 0, full$iter)
invisible(withCallingHandlers(
  glm(dose > 2 ~ dose, binomial, tab),
  warning = function(w) { print(conditionMessage(w)); invokeRestart("muffleWarning") }
))
invisible(glm(dead ~ dose, poisson, tab, trace = TRUE))
