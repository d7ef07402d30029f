d <- data.frame(x = 1:8, y = c(0, 0, 1, 0, 1, 0, 1, 1), n = c(1, 1, 2, 3, 2, 7, 4, 9))
glm(y ~ x, binomial, d[1:2, ])$null.deviance
glm(I(0 * n) ~ x, poisson, d)$null.deviance
poisson()$dev.resids(c(0, 1), c(0, 0), c(1, 1))
tryCatch(glm(y ~ x, binomial, d, weights = rep(0, 8)), warning = conditionMessage)
tryCatch(glm(I(1 / (x - 1)) ~ x, gaussian, d), error = conditionMessage)
residuals(glm(n ~ factor(x), poisson, d))
bare <- glm.fit(cbind(1, d$x), d$n, family = poisson())
bare$R
bare$effects
