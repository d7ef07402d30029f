library(MASS)
g <- glm(Volume ~ log(Girth), Gamma("log"), trees)
gamma.shape(g)
gamma.dispersion(update(g, weights = rep(1:2, length = 31)))
stepAIC(lm(mpg ~ wt + drat + gear, mtcars), ~ . + hp, trace = 0)$anova
