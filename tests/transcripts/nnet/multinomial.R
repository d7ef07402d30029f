library(nnet)
housing <- MASS::housing
fit <- multinom(Sat ~ Infl + Cont, housing, Freq)
summary(fit, Wald.ratios = TRUE)
confint(fit, "ContHigh")
logLik(fit)
predict(fit, housing[c(1, 7), ])
predict(fit, housing[1, ], "probs")
anova(update(fit, . ~ Infl, trace = FALSE), fit)
car::Anova(fit)
broom::tidy(fit, conf.int = TRUE)
step(multinom(Sat ~ Infl * Cont, housing, Freq))$call

# Two classes, an empty class, and counts
two <- suppressWarnings(multinom(Species ~ Sepal.Length, iris[1:100, ], trace = FALSE))
summary(two)
predict(two, iris[c(1, 51), ])
summary(multinom(cbind(a = c(3, 5, 9), b = c(4, 4, 2), c = c(8, 3, 1)) ~ I(1:3)), correlation = TRUE)
tryCatch(multinom(rep("a", 3) ~ I(1:3)), error = conditionMessage)
