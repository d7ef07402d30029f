library(broom)
fit <- lm(mpg ~ wt, mtcars)
tidy(fit, conf.int = TRUE)
glance(fit)
head(augment(fit), 3)
augment(fit, newdata = data.frame(wt = 2:3))
logit <- glm(am ~ wt, binomial, mtcars)
tidy(logit, exponentiate = TRUE, conf.int = TRUE)
glance(logit)
tidy(t.test(mpg ~ am, mtcars))
tidy(cor.test(cars$speed, cars$dist))
tidy(anova(fit))
tidy(aov(len ~ supp * dose, ToothGrowth))
tidy(TukeyHSD(aov(weight ~ group, PlantGrowth)))
broom::augment(chisq.test(table(am = mtcars$am, vs = mtcars$vs)))

# Models and tests of other packages
cars_fit <- lm(mpg ~ wt + hp, mtcars)
tidy(lmtest::coeftest(cars_fit), conf.int = TRUE)
tidy(car::leveneTest(weight ~ group, PlantGrowth))
tidy(car::linearHypothesis(cars_fit, c("wt = 1", "hp = 0")))
tidy(MASS::polr(Sat ~ Infl, MASS::housing, Freq, Hess = TRUE), exponentiate = TRUE)
tidy(MASS::rlm(mpg ~ wt, mtcars), conf.int = TRUE)
set.seed(1)
tidy(boot::boot(cars, function(d, i) colMeans(d[i, ]), 99), conf.int = TRUE)
tidy(car::durbinWatsonTest(cars_fit, reps = 20))

# Several responses, strata, curves and series
tidy(lm(cbind(mpg, hp) ~ wt, mtcars), conf.int = TRUE)
tidy(manova(cbind(mpg, hp) ~ wt, mtcars), test = "Wilks")
tidy(aov(extra ~ group + Error(ID), sleep))
tidy(power.t.test(10:11, 1))
head(augment(nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 1))), 2)
head(augment(loess(dist ~ speed, cars)), 2)
tidy(arima(lh, c(1, 0, 0)))
glance(arima(lh, c(1, 0, 0)))
tidy(acf(lh, 2, plot = FALSE))
glance(summary(cars_fit))

# Rounding noise beside a round number
tibble::tibble(a = 1 - 2 * .Machine$double.eps, b = 12 + 2^-47, c = 1 - 2^-49)

# A column in scientific notation still takes the spare width
houses <- with(MASS::Boston, data.frame(y = medv, x = crim, a = gl(2, 1, 506), b = gl(3, 2, 506)))
head(augment(lm(y ~ x + a * b, houses)), 3)

# Mantissas that fall between two printed figures
tibble::tibble(x = c(212.5, 4.445e-7, 99.95, 1e-20))

# dplyr drops the heading of an analysis of variance
dplyr::mutate(anova(cars_fit), share = `Sum Sq` / sum(`Sum Sq`))
dplyr::select(anova(cars_fit), 1:2)
tryCatch(knitr::kable(summary(cars_fit)), error = conditionMessage)
