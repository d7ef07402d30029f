fit <- lm(len ~ supp + factor(dose), ToothGrowth[-1, ])
summary(aov(fit))
round(TukeyHSD(aov(fit))$supp, 4)
lm(aov(len ~ supp, ToothGrowth))
glm(fit)$df.residual
coef(aov(yield ~ N + Error(block), npk))
summary.aov(manova(cbind(mpg, hp) ~ wt, mtcars))[1]
predict(loess(dist ~ speed, cars), data.frame(speed = 10:11))
coef(lm(mpg ~ 1 / wt, mtcars))
simplify2array(by(iris[1:2], iris$Species, colMeans))
