library(lattice)
pdf(NULL)
p <- xyplot(mpg ~ wt | factor(cyl) * am, mtcars, groups = vs, type = c("p", "r"), auto.key = TRUE)
class(p); dim(p); p$x.limits; summary(p); p
h <- histogram(~ height | voice.part, singer); h$y.limits; h$panel.args.common$breaks; h
bwplot(feed ~ weight, chickwts)$y.limits
xyplot(dist ~ speed | speed > 15, cars, panel = function(x, y) cat(panel.number(), length(x), mean(y), "\n"))
trellis.par.get("superpose.line")$col
