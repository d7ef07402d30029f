library(lattice)
equal.count(women$height, 3)
summary(xyplot(mpg ~ hp | equal.count(wt, 2), mtcars))
dim(barchart(Titanic))
barchart(yield ~ variety, barley, groups = site, stack = TRUE)$y.limits
densityplot(~mpg, mtcars)$x.limits
qqmath(~mpg, mtcars)$x.limits
levelplot(volcano)$panel.args.common$at
