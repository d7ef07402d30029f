t.test(mpg ~ vs, mtcars); t.test(trees$Height, mu = 75, alternative = "greater")
tryCatch(t.test(c(1, 1)), error = conditionMessage)
var.test(mpg ~ vs, mtcars); shapiro.test(trees$Volume)
oneway.test(weight ~ feed, chickwts); bartlett.test(weight ~ feed, chickwts)
kruskal.test(weight ~ feed, chickwts); fligner.test(weight ~ feed, chickwts)
with(chickwts, pairwise.t.test(weight, feed, "BH"))
set.seed(3)
x <- rnorm(12); y <- rnorm(12, 1)
wilcox.test(x, y, conf.int = TRUE); wilcox.test(x, y, paired = TRUE, exact = FALSE, conf.int = TRUE)
ks.test(x, y); ks.test(x, "pnorm"); ansari.test(x, y); mood.test(x, y)
for (method in c("pearson", "kendall", "spearman")) print(cor.test(x, y, method = method))
friedman.test(VADeaths); quade.test(USPersonalExpenditure); Box.test(x, 2); PP.test(cumsum(x))
power.t.test(delta = 3, sd = 4, power = 0.85); power.prop.test(80, 0.2, 0.4)

brief <- function(test) cat(test$method, test$statistic, test$p.value, test$conf.int, test$estimate, "\n")
complaint <- function(expr) tryCatch(expr, condition = conditionMessage)
set.seed(4)
u <- rnorm(11, 5, 2); v <- rexp(9) * 3 + 2
wilcox.test(1:7)
for (side in c("two.sided", "less", "greater")) {
  brief(wilcox.test(u, alternative = side, mu = 4, exact = FALSE, conf.int = TRUE))
  brief(wilcox.test(u, v, side, conf.int = TRUE, conf.level = 0.9))
  brief(ansari.test(u - 5, v - 4, side, conf.int = TRUE, conf.level = 0.8))
  brief(ks.test(round(u), round(v), alternative = side))
  brief(ks.test(u, "pnorm", 5, 2, alternative = side))
  brief(cor.test(u[1:8], v[1:8], side, "spearman"))
  brief(cor.test(round(u[1:9]), v, side, "kendall", exact = FALSE, continuity = TRUE))
}
suppressWarnings({
  brief(wilcox.test(u[1:4], alternative = "less", exact = FALSE, conf.int = TRUE, conf.level = 0.99))
  brief(wilcox.test(u, u, paired = TRUE, conf.int = TRUE))
})
brief(ks.test(u, v, exact = FALSE, simulate.p.value = TRUE, B = 200)); rsmirnov(3, c(5, 7))
brief(fligner.test(list(5, rep(2, 12))))
complaint(cor.test(cars)); complaint(cor.test(u, rep(1, 11))); complaint(ks.test(factor(1:3), "pnorm"))
groups <- c("a", rep(c("b", "c"), 5))
pairwise.t.test(u, groups, "none")
with(InsectSprays, pairwise.wilcox.test(count, spray, "BH", exact = FALSE))
pairwise.table(function(i, j) 0.01 * (i + j), c(a = "a", b = "b", c = "c"), "holm")
sapply(p.adjust.methods, p.adjust, p = c(0.001, 0.039, 0.008, NA, 0.041, 0.2))
p.adjust(tapply(u / 100, groups, mean), n = 5)
power.anova.test(groups = 4, between.var = 170, within.var = 500, power = 0.9)
power.t.test(n = c(10, 20), delta = 1, type = "paired", strict = TRUE)$power
mauchly.test(lm(as.matrix(iris[1:50, 1:4]) ~ 1), X = ~1)

# Tails that R finds by subtraction, and measurements held as text
Box.test(presidents)$p.value
suppressWarnings(pairwise.t.test(c("1", "2", "4", "7"), c(1, 1, 2, 2))$p.value)
