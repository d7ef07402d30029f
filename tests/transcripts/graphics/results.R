pdf(NULL)
str(hist(precip, breaks = "FD"))
hist(c(1, 2, 2, 3, NA), breaks = 0:4, right = FALSE, plot = FALSE)$counts
str(boxplot(count ~ spray, InsectSprays))
boxplot(c(a = 1, b = 2, c = 3, d = 3, e = 40), 1:3, plot = FALSE)$out
print(barplot(VADeaths)); par("usr")
print(barplot(VADeaths[1:2, ], beside = TRUE, horiz = TRUE)); par("usr")
str(curve(x^2, 0, 4, n = 5))
str(qqnorm(c(2, NA, 7, 3))); str(qqplot(1:5, c(2, 4, 9)))
plot(1:10)
str(legend("top", c("a", "bb"), fill = 1:2, horiz = TRUE, title = "A long title"))
str(legend(2, 8, letters[1:5], pch = 1, lty = 1, ncol = 2, cex = 0.8, y.intersp = 1.5))
print(axis(1)); print(grid())
round(persp(volcano, theta = 30, phi = 20), 4)
print(spineplot(factor(am) ~ wt, mtcars))
dotchart(VADeaths); par("usr")
stripchart(len ~ supp, ToothGrowth, method = "stack"); par("usr")
lowess(cars, f = 0.3)$y[1:10 * 5]; chull(cars); co.intervals(cars$dist, 3)

# The largest value rounds up to a wider stem
stem(c(7.86, 8.2, 8.8, 9.2, 9.5, 9.985))
