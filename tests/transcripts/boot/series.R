library(boot)
set.seed(1)
tsboot(lh, mean, 20, l = 5, sim = "geom")
tsboot(lh, function(x) c(mean(x), sd(x)), 20, l = 5, sim = "fixed", endcorr = FALSE, n.sim = 30)
tsboot(lh, mean, 5, ran.gen = function(series, n, centre) rnorm(n, centre), ran.args = 2.4)
tsboot(cbind(mdeaths, fdeaths), function(x) cor(x)[2], 4, l = 12, sim = "fixed")$t
boot.ci(tsboot(lh, mean, 199, l = 4, sim = "fixed"), type = c("norm", "perc"))
tsboot(lh, mean, 9, l = 4, sim = "fixed", orig.t = FALSE)
names(suppressWarnings(boot.ci(tsboot(lh, mean, 99, l = 4, sim = "fixed"))))
