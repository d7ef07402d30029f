said <- function(x) tryCatch({ x; "nothing" }, condition = conditionMessage)
library(boot)
x <- c(3, 9, 1, 7, 3)
positions <- function(data, i) i
average <- function(data, i) mean(data[i])
set.seed(1)
boot(x, positions, 5, sim = "antithetic", L = x)$t
boot(x, average, 20, sim = "antithetic")
tilted <- boot(x, average, c(20, 30), weights = rbind(1:5, 5:1))
tilted
head(imp.weights(tilted, def = FALSE), 3)
imp.moments(tilted)
boot.array(tilted)[1:2, ]
boot(x, positions, 2, weights = 1:5, strata = c(1, 2, 1, 2, 1))[c("t", "weights")]
boot(x, function(data, i, new) c(i, new), 2, m = 2)$t
middle <- boot(rivers, function(data, i) median(data[i]), 399)
boot.ci(middle, type = c("norm", "basic", "perc", "bca"))
norm.ci(middle, conf = c(0.9, 0.95), h = log, hinv = exp)
norm.ci(t0 = 1, var.t0 = 4)
rownames(summary(middle))
said(boot(x, function(data) 1, 2))
empinf(data = x, statistic = average, stype = "i")
corr(cd4, 1:20 / 210)
inv.logit(logit(c(0.2, 1)))
pdf(NULL)
print(jack.after.boot(boot(x, average, 99)))
counts <- glm(carb ~ wt, quasipoisson, mtcars[1:5, ])
glm.diag.plots(counts, ret = TRUE)
said(cv.glm(cars, glm(dist ~ speed, data = cars), K = 11))
