fit <- glm(vs ~ wt + hp, binomial, mtcars)
fit
summary(fit)
anova(fit, test = "Rao")
drop1(fit, test = "LRT")
suppressWarnings(suppressMessages(confint(fit)))
predict(fit, data.frame(wt = 3, hp = 100), type = "response", se.fit = TRUE)
head(cbind(resid(fit), resid(fit, "pearson"), rstandard(fit), rstudent(fit)), 3)
for (link in c("probit", "cloglog", "cauchit")) print(coef(glm(vs ~ wt, binomial(link), mtcars)))
for (family in list(Gamma, inverse.gaussian, gaussian("log"), quasi(power(1 / 3), "mu"))) {
  other <- glm(mpg ~ wt, family, mtcars)
  print(c(coef(other), dispersion = summary(other)$dispersion, AIC = AIC(other)))
}
glm(cbind(ncases, ncontrols) ~ alcgp, binomial, esoph)
anova(glm(breaks ~ wool + offset(log(as.numeric(tension))), quasipoisson, warpbreaks))
x <- 1:8
tryCatch(glm(x > 4 ~ x, binomial), warning = conditionMessage)
tryCatch(glm(x ~ 1, binomial), error = conditionMessage)
file <- tempfile()
saveRDS(fit, file)
predict(readRDS(file), mtcars[1:2, ], type = "response")
loglin(HairEyeColor, list(1:2, 3), print = FALSE)[1:3]
