tell <- function(code) {
  say <- function(condition) cat(conditionMessage(condition), "\n")
  muffle <- function(condition) {
    say(condition)
    invokeRestart("muffleWarning")
  }
  tryCatch(withCallingHandlers(code, warning = muffle), error = say)
}

x <- 1:2
dput(data.frame(x, `a b` = "k", x, 3:4, I(x), f = gl(2, 1)))
data.frame(`a b` = 1, `a b` = 2, check.names = FALSE)
tell(data.frame(a = 1:3, b = 1:2))
tell(data.frame(a = 1, b = NULL))
data.frame(a = c(p = 1, q = 2), b = c(r = 1, s = 2))
data.frame(a = c(p = 1, p = 2))
tell(data.frame(a = c(p = 1), b = 1:2))
data.frame(m = matrix(1:4, 2), matrix(1:4, 2), k = cbind(u = 1:2), l = list(s = 1, t = "a"))
data.frame(a = 1:2, b = c("u", "v"), row.names = "b")
data.frame(a = 1:2, b = 3:4, row.names = 1)
data.frame(a = 1, row.names = "r")
data.frame(a = 1, b = 2, row.names = 1)
data.frame(row.names = 1:2)
tell(data.frame(a = 1:2, row.names = c("u", "u")))
tell(data.frame(a = 1:2, row.names = c("u", "v", "w")))
tell(data.frame(a = 1:2, row.names = "zz"))
data.frame(head(mtcars[1:2], 2), row.names = NULL)
tell(data.frame(a = mean))
tell(data.frame(a = 1, ))
dput(data.frame())
str(data.frame(a = character(), b = numeric()))
str(data.frame(s = c("b", "a"), l = I(list(1, 2:3)), m = I(diag(2)), stringsAsFactors = TRUE))
as.data.frame(x)
as.data.frame(c(a = 1, b = 2))
as.data.frame(list(1:2, b = "u"))
as.data.frame(NULL)
dput(as.data.frame(matrix(1:4, 2)))
as.data.frame(matrix(1:4, 2, dimnames = list(c("r", "r"), c("a", ""))))
as.data.frame(array(1:8, c(2, 2, 2)))
as.data.frame(unclass(UCBAdmissions)[, , 1:2])
as.data.frame(tapply(1:4, c(1, 1, 2, 2), sum))
as.data.frame(list(a = 1, b = 2), col.names = c("u", "v"))
list2DF(list(a = 1:2, b = list(1, 2)))
as.data.frame(structure(1, class = c("u", "v")))
d <- data.frame(a = c(3, 1, NA), s = c("p", "q", "r"), f = factor(c("u", "v", "u")))
d[2, ]
d[-1, 2:3]
d[c(1, 1, NA, 5), ]
d[d$a > 1, ]
d[0, ]
d[, 0]
d[2, 3]
d[, "a"]
d[, "a", drop = FALSE]
d["s"]
d[c(TRUE, FALSE)]
d[c(1, 1)]
d[]
d[, ]
d[NULL]
d[1, , drop = TRUE]
d[5, 1]
d[TRUE, -1]
tell(d["zz"])
tell(d[, "zz"])
d[1, "zz"]
tell(d[, 4])
d[1, 4]
tell(d[1:2, c("a", "zz")])
tell(d[d$a > 1])
tell(d[c(-1, 1), ])
tell(d[list(1), ])
tell(d[-"a"])
d[1, 2, 3]
tell(d[1, drop = TRUE])
d[cbind(1:2, 2:1)]
d[is.na(d)]
d[factor(c("z", "y")), ]
mtcars["Valiant", 1:3]
mtcars[c("Vali", "zz"), 1:2]
mtcars["Fiat 128", "mpg"]
mtcars[c(1, 1), 1:2]
d[[2]]
d[["zz"]]
d[[2, "s"]]
d[[c(1, 2)]]
mtcars[["Valiant", "hp"]]
d$zz
mtcars$cy[1]
tell(d[[4]])
tell(d[[5, 1]])
dput(d[1:3, ])
dput(d[2:3, 1:2])
dput(d[1])
dput(d[, 1:2])
pick <- function(z, i, j) z[i, j]
pick(d, 1)
pick(d, , 1)
dim(d)
dimnames(d)
row.names(d)
nrow(d)
as.list(d)
as.vector(d[1])
length(d)
e <- d
row.names(e) <- c("x", "y", "z")
e
rownames(e) <- NULL
e
dimnames(e) <- list(4:6, 1:3)
dput(e)
invisible(tell(row.names(e) <- c("x", "x", "y")))
invisible(tell(row.names(e) <- 1:2))
invisible(tell(row.names(e) <- c("x", NA, "y")))
rownames(e)[2] <- "k"
colnames(e)[1] <- "first"
e
e <- d
e$n <- 0
e$a <- NULL
e[["k"]] <- c(u = 1, v = 2, w = 3)
e[[5]] <- TRUE
dput(e)
invisible(tell(e$n <- 1:2))
invisible(tell(e$n <- 1:6))
invisible(tell(e$n <- numeric()))
invisible(tell(e[["n"]] <- 1:2))
e$m <- matrix(1:6, 3)
e$l <- list(1, "a", 1:2)
e
e[2:3, ]
e <- d
e[2, "a"] <- 9
e[1, ] <- list(0, "z", "v")
e[5, 1] <- 5
e
invisible(tell(e[2, "f"] <- "new"))
e["r", "n"] <- 1L
e
e <- d
invisible(tell(e[e$a > 1, "s"] <- "big"))
e
invisible(tell(e[e$a > 1, ] <- 0))
invisible(tell(e[c(1, NA), "a"] <- 1:2))
e <- d
e[, c("y", "z")] <- 1:6
e[c("a", "s")] <- NULL
e[4] <- list(w = 3:1)
e[, 5] <- "c"
e
invisible(tell(e[, 9] <- 1))
invisible(tell(e[, 1] <- 1:2))
invisible(tell(e[1:2, 2:3] <- 1:3))
invisible(tell(e[1, 2] <- 1:2))
invisible(tell(e[1, 2] <- NULL))
invisible(tell(e[1, 2:3] <- list(1, 2, 3)))
invisible(tell(e[2:3] <- list(1:2, 1)))
e[1:2, 2:3] <- matrix(11:14, 2)
e
e <- d
e[is.na(e)] <- 0
e
e[e == "q"] <- NA
e
e[] <- lapply(e, as.character)
str(e)
e <- data.frame(a = 1:2, b = 3:4)
e[e > 1] <- c(7, 8, 9)
e
e[cbind(2:1, 1:2)] <- c(0, -1)
e
e[] <- 0
e
e[nrow(e) + 1, ] <- c(5, 6)
e[[1, 2]] <- 4
e[-1, ] <- e[1, ]
dput(e)
e <- data.frame()
e[1, "a"] <- 1
e[2, "b"] <- "k"
e
e <- data.frame()
invisible(tell(e$a <- 1:2))
e <- data.frame(a = numeric(), b = character())
e[1, ] <- list(1, "a")
e[2, ] <- c(2, "b")
str(e)
e <- d[0, ]
invisible(tell(e$n <- 1))
e <- d
e[e$s == "zz", "n"] <- 1
e
e[, 1:2] <- scale(cbind(1:3, 4:6))
e[1] <- scale(1:3)
str(e)
e <- d
e[2:3] <- lapply(e[2:3], toupper)
e[, "a"] <- NULL
e$s[2] <- "k"
names(e)[2] <- "g"
e
as.matrix(d)
as.matrix(d[2:3, 1, drop = FALSE])
dput(as.matrix(d[0, ]))
data.matrix(d)
t(d)
as.matrix(data.frame(l = c(TRUE, FALSE), n = c(1.5, 10), s = "a"))
as.matrix(data.frame(l = TRUE, m = I(cbind(1, 2))))
is.na(d)
anyNA(d)
complete.cases(d)
complete.cases(1:3, d$a)
dput(na.omit(d))
na.omit(c(a = 1, b = NA))
na.omit(cbind(c(1, 2, NA), c(NA, 1, 1)))
class(attr(na.exclude(d), "na.action"))
na.omit(factor(c("a", NA)))
tell(na.fail(d))
n <- data.frame(a = 1:2, b = c(2.5, 4), row.names = c("u", "v"))
n * 2
1:2 + n
n / n
-n
n > 2
n == n
!n
n + list(1, 10)
n * matrix(1:4, 2)
round(sqrt(n), 1)
cumsum(n)
log(n, 2)
sum(n)
range(n)
max(n, 9)
tell(n + d)
tell(d + 1)
tell(exp(d))
tell(sum(d))
tell(mean(n))
tell(n[order(n), ])
subset(d, a > 1)
subset(d, select = s:f)
subset(d, f == "u", -a)
subset(d, TRUE, a, drop = TRUE)
subset(c(1, NA, 3), c(TRUE, NA, TRUE))
tell(subset(d, a))
tell(subset(d, s = "p"))
tell(subset(d, f = "u"))
tell(subset(d, zz > 1))
subset(as.matrix(n), c(TRUE, FALSE), b)
transform(d, a = a * 2, k = a + 1, s = NULL)
transform(1:2, y = 3)
tell(transform(n, z = 1:3))
within(d, { u <- a + 1; v <- u * 2; rm(s); a <- NULL })
within(list(a = 1), b <- a + 1)
within(n, { zeta <- 1; alpha <- 2; mid <- 3; a <- a * 2 })
r <- d[c(1, 2, 1), ]
duplicated(r)
unique(r)
anyDuplicated(r)
unique(r, fromLast = TRUE)
duplicated(d[0, ])
sort_by(d, ~a)
sort_by(d, list(d$f, d$a), decreasing = TRUE)
sort_by(1:3, c(2, 3, 1))
dput(expand.grid(a = 1:2, c("y", "x")))
expand.grid(list(p = 1:2, q = "k"), stringsAsFactors = FALSE)
expand.grid()
expand.grid(a = 1, b = numeric())
I(1:3)[2]
