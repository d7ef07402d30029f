# Pairs and groups with missing or infinite values.
t.test(c(1, NA, 3, 4), c(2, 3, 5, 9), paired = TRUE)
t.test(c(1, Inf, 3, 4), c(2, Inf, 5, 9), paired = TRUE)$parameter
t.test(c(1, NA, 4, 7, 3, 9) ~ factor(c(1, 1, 1, 2, NA, 2)))
t.test(Sepal.Width ~ Species, iris, subset = Species != "setosa")$estimate
wilcox.test(c(1L, NA, 4L, 7L, 3L, 9L) ~ factor(c(1, 1, 1, 2, NA, 2)))
tryCatch(wilcox.test(extra ~ group, sleep), warning = identity)
tryCatch(t.test(c(1, 1, 1, 1) ~ c(1, 1, 2, 2), mu = 2), error = identity)
for (i in 1:50) last <- t.test(sleep$extra + i, mu = i)
last
ks.test(weight ~ group, PlantGrowth, subset = group != "trt1")[c("response", "groups", "data.name")]

# Several groups.
bartlett.test(list(c(1, 2, 4, Inf), 1:4))
inherits(try(bartlett.test(gl(2, 6) ~ gl(3, 4)), silent = TRUE), "try-error")
inherits(try(oneway.test(gl(2, 6) ~ gl(3, 4)), silent = TRUE), "try-error")
oneway.test(c(1, 2, 3, 4, 5, 7, 9) ~ c(1, 1, NA, 2, 2, 3, 3), na.action = na.pass)
