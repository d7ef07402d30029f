library(MASS)
fitdistr(precip, "normal")
signif(coef(suppressWarnings(fitdistr(precip, "weibull"))), 5)
set.seed(1)
mvrnorm(3, c(a = 1, b = 2), matrix(c(2, 1, 1, 3), 2))
kde2d(cars$speed, cars$dist, n = 2)$z
fractions(ginv(matrix(1:6, 2)))
loglm(~ Hair * Eye + Sex, HairEyeColor)
loglm(Freq ~ Sat + Infl * Type, housing)
corresp(caith)$cor
round(isoMDS(dist(swiss), trace = FALSE)$stress, 4)
cov.trob(cars)[c("cov", "center", "iter")]

# Changing a log-linear model
update(loglm(~ Hair * Eye + Sex, HairEyeColor), . ~ . + Hair:Sex)
update(loglm(~ 1 + 2 + 3, HairEyeColor), . ~ .^2)
step(loglm(~ Hair * Eye * Sex, HairEyeColor), trace = 0)
