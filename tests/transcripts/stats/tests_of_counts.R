counts <- matrix(c(12, 5, 7, 9), 2)
gears <- table(mtcars$cyl, mtcars$gear)
chisq.test(counts); chisq.test(c(20, 31, 49), p = c(0.2, 0.3, 0.5))$stdres
tryCatch(chisq.test(gears), warning = conditionMessage)
set.seed(8)
chisq.test(gears, simulate.p.value = TRUE, B = 200)
fisher.test(counts); fisher.test(gears); mcnemar.test(counts)
mantelhaen.test(Titanic[1:3, , "Adult", ][, , 1:2]); mantelhaen.test(aperm(Titanic[, , "Adult", ], c(2, 3, 1)))
binom.test(3, 20, 0.4); poisson.test(10, 2, 3)
prop.test(15, 40); prop.test(counts); prop.trend.test(c(5, 9, 20), c(30, 30, 40))

brief <- function(test) cat(test$method, test$statistic, test$p.value, test$conf.int, test$estimate, "\n")
complaint <- function(expr) tryCatch(expr, condition = conditionMessage)
counts <- matrix(c(10, 12, 15, 9, 20, 8, 14, 11, 25), 3)
fisher.test(counts, hybrid = TRUE)
fisher.test(counts[-1, ], hybrid = TRUE, hybridPars = c(1, 50, 0.5))$p.value
names(fisher.test(counts[-1, -1], conf.int = FALSE))
brief(fisher.test(matrix(c(0, 5, 7, 2), 2), or = 2, alternative = "less", conf.level = 0.9))
set.seed(1)
brief(chisq.test(c(12, 20, 8), p = c(1, 2, 1), rescale.p = TRUE, simulate.p.value = TRUE, B = 500))
brief(chisq.test(counts, simulate.p.value = TRUE, B = 500))
brief(fisher.test(counts, simulate.p.value = TRUE, B = 500))
chisq.test(table(cyl = mtcars$cyl))[c("expected", "residuals", "stdres")]
complaint(chisq.test(HairEyeColor)); complaint(chisq.test(iris)); complaint(chisq.test(c(1, 0, 2)))
binom.test(7, 7)
binom.test(table(mtcars$am), p = 0.4)$p.value
brief(binom.test(2, 300, 0.05)); brief(binom.test(290, 300, 0.99)); brief(poisson.test(30, 2, 6))
brief(poisson.test(c(11, 23), c(800, 3011), alternative = "greater"))
complaint(prop.test(3, 10, conf.level = 1)); complaint(prop.test(c(3, NA), c(10, 10)))
smokers <- c(a = 83, b = 90, c = 129, d = 70); patients <- c(86, 93, 136, 82)
suppressWarnings(pairwise.prop.test(smokers, patients, "bonferroni"))
brief(prop.trend.test(smokers, patients, c(0, 0, 1, 3)))
before <- factor(c("no", "no", "yes", "no", "yes"))
brief(mcnemar.test(before, factor(rep("yes", 5), levels(before))))
brief(mantelhaen.test(UCBAdmissions, exact = TRUE, alternative = "less"))
power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9, strict = TRUE)$n

# The search for the odds ratio starts from a tie
fisher.test(matrix(c(1, 3, 3, 1), 2))$estimate
fisher.test(matrix(c(1, 4, 3, 2), 2))$estimate

# An unused level stays in Fisher's table
with(subset(iris, Species != "setosa"), fisher.test(Species, Sepal.Length > 6))
