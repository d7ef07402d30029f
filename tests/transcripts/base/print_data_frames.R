head(iris, 3)
print(head(mtcars, 2), digits = 2, row.names = FALSE)
print(data.frame(a = c("x", "long"), b = c(1.5, NA), f = factor(c(NA, "u"))), right = FALSE)
d <- data.frame(a = 1:2)
d$m <- matrix(1:4, 2)
d$n <- cbind(z = 1:2)
d$o <- matrix(1:2)
d$l <- list(1:3, "a")
d$d <- data.frame(p = 1:2, q = c("a", "b"))
d$e <- data.frame(r = 1:2)
d$i <- I(list(1:30, NULL))
d
format(data.frame(a = c(1.5, 10), b = c("x", "yy")), nsmall = 2)
str(format(data.frame(a = 1.5, b = "x")))
data.frame(a = 1)[, 0]
print(data.frame(a = c(NA, "b"), b = c(NA, 1)), na.print = "-")
print(data.frame(a = "b"), quote = TRUE)
data.frame(a = c("a\nb", "é\\"))
data.frame(x = c(NA, TRUE), y = c(0+1i, NA), z = as.Date(c(NA, "2020-01-01")))

d <- data.frame(a = 1:2)
d$l <- list(1:20, letters)
d
d$l <- list(data.frame(x = 1:2), NULL)
d
data.frame(`a b`=1,check.names=FALSE)
data.frame(a = character())
data.frame(row.names = 1:2)
print(iris[1:2, ], row.names = c("x", "y"))
print(head(cars, 2), print.gap = 4)
data.frame(t = table(c(1, 1, 2)))
data.frame(r = as.raw(1:2))
iris[c(1, NA), ]
aggregate(mpg ~ cyl, mtcars, range)
d <- data.frame(a = 1:2)
d$t <- table(1:2)
d
d$t <- array(1:8, c(2, 2, 2))
d
names(d) <- c("", NA)
d[1]
data.frame(x = c(1e-10, 1, 1000))
data.frame(x = c(1e+05, 2e+05))
data.frame(n = noquote("a"))
unname(head(cars, 2))
d <- data.frame(a = 1:2)
d$z <- matrix(0, 2, 0)
d
d$z <- scale(1:2)
d
as.data.frame(matrix(1:60, 2))

mixed <- data.frame(small = c(0.000314159, 0.2), large = c(98765.4321, 7), text = c(NA, "high"))
for (digits in c(1, 3, 7, 10)) print(mixed, digits = digits)
