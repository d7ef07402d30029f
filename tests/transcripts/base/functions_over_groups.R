by(sleep$extra, sleep$group, shapiro.test)
tapply(sleep$extra, sleep$group, t.test)[[1]]$data.name
by(mtcars, mtcars$am, with, round(cor(mpg, wt), 3))
by(mtcars[1:2], mtcars$am, subset, mpg > 33)
by(warpbreaks, warpbreaks$wool, lm, formula = breaks ~ tension)[[1]]
cube <- array(1:24, 2:4)
split(cube, slice.index(cube, 1:2))[1:2]
rapply(list(a = 2, b = 1L), function(x) x * 10, "numeric", how = "replace")
matrix(list(NA_character_, NA, "a", 1), 2)
as.matrix(format(cars[1:2, ]))
d <- data.frame(g = c("a", "b", "a"))
d$n <- table(d$g)[d$g]
str(d)
rank(mtcars[1, 1:3])
sort_by(cars[1:4, ], ~ list(speed, -dist))
xtabs(cbind(1 - am, am) ~ vs, mtcars)
mat.or.vec(2, 2)
dim(combn(3, 0, identity))
