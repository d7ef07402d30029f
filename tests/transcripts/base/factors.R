tell <- function(code) {
  say <- function(condition) cat(conditionMessage(condition), "\n")
  muffle <- function(condition) {
    say(condition)
    invokeRestart("muffleWarning")
  }
  tryCatch(withCallingHandlers(code, warning = muffle), error = say)
}

f <- factor(c(b = "lo", a = "hi", c = NA, d = "lo"))
f
dput(f)
factor(c(10, 2, NaN, NA, 2))
factor(c(TRUE, NA, FALSE), exclude = NULL)
factor(1:3, labels = "L")
factor(1:4, labels = c("a", "b", "a", "c"))
factor(1:3, levels = 3:1, labels = c("x", "y", "z"), ordered = TRUE)
tell(factor(1:3, labels = c("a", "b")))
tell(factor(1:3, levels = c(1, 1, 2)))
factor(c("b", "A", "a", "B"), exclude = "a")
factor(NULL)
factor(c(0.1 + 0.2, 0.3))
tell(factor(list(1, 2)))
factor(matrix(c(2, 1, 2, 3), 2))
factor(f, levels = c("lo", "mid", "hi"))
tell(factor(iris[1:2, 1:2]))
tell(factor(mean))
as.factor(c(x = 2L, y = 1L))
as.ordered(f)
ordered(c(1, 3), levels = 3:1)
addNA(f)
addNA(factor(1:2), ifany = TRUE)
is.na(addNA(f))
f[2:3]
f[1, drop = TRUE]
f[["a"]]
f[-1]
f[7]
f[]
g <- f
invisible(tell(g[2] <- "new"))
g
g[6] <- "hi"
g
g[[1]] <- "hi"
g
g[1:2] <- factor(c("lo", NA))
g
is.na(g) <- 1
g
length(g) <- 2
g
g <- gl(3, 2)
levels(g) <- list(odd = c(1, 3), even = 2)
g
invisible(tell(levels(g) <- "one"))
levels(g)[1] <- NA
g
levels(g) <- c(levels(g), "more")
g
g <- gl(3, 1)
levels(g) <- list(A = 1, B = 2)
g
nlevels(g)
nlevels(1:3)
levels(1:3)
gl(2, 2, 7, labels = c("u", "v"), ordered = TRUE)
c(f, factor("z"))
c(f, 1)
c(ordered(1:2), ordered(1:2))
rep(f, 2)
rev(f)
sort(f)
unique(f)
as.vector(f)
as.list(f[1:2])
as.logical(factor(c("T", "no")))
as.vector(f, "numeric")
f == "lo"
"hi" != f
f == f
f == NA
f == c("lo", "zz")
tell(f == factor(1:4))
tell(f + 1)
tell(-f)
tell(f > "hi")
tell(sqrt(f))
tell(max(f))
o <- ordered(c("s", "l", "m", NA), c("s", "m", "l"))
o > "s"
"m" >= o
o < "zz"
o == "l"
o <= rev(o)
tell(o * 2)
range(o, na.rm = TRUE)
max(o)
tell(sum(o))
tell(o < ordered(1:4))
droplevels(o[1:2])
str(droplevels(iris[1:3, ])$Species)
nlevels(droplevels(iris[1:3, ], except = 5)$Species)
tell(droplevels(1:3))
relevel(f, "lo")
relevel(gl(3, 1), 3)
tell(relevel(f, "zz"))
tell(relevel(o, "m"))
tell(relevel("a", "a"))
tell(relevel(f, 5))
reorder(c("a", "b", "a", "c"), c(5, 1, 3, 2))
reorder(gl(3, 2), 1:6, sum, decreasing = TRUE, order = TRUE)
interaction(1:2, c("a", "b", "b", NA))
interaction(c(2, 1, 2), c("a", "b", "b"), drop = TRUE, sep = "_")
interaction(list(c(2, 1, 2), c("a", "b", "b")), lex.order = TRUE)
interaction(c(2, 1, 2), c("a", "b", "b"), lex.order = TRUE, drop = TRUE)
gl(2, 1):gl(2, 1)
cut(c(1, 5, NA, 10), 3)
cut(c(1, 5, 10), c(1, 5, 10), include.lowest = TRUE, ordered_result = TRUE)
cut(c(1, 5, 10), c(10, 1, 5), right = FALSE, labels = FALSE)
cut(c(1, 5000), c(-Inf, 0, 1234, 1e5, Inf))
cut(c(1, 5000), c(0, 1234, 1e5), dig.lab = 6)
cut(1.0001, c(1, 1.0001, 1.0002))
cut(c(2, 2), 2)
cut(0, 2)
cut(1:4, 2, labels = c("a", "a"))
tell(cut(1:3, c(1, 1, 2)))
tell(cut(1:3, 1))
tell(cut("a", 2))
tell(cut(1:3, 2, labels = 1:3))
cut(c(a = 1, b = 2), 0:2)
.bincode(1:4, c(1, 2, 4), FALSE, TRUE)
factor(c(TRUE, FALSE), 0:1, c("no", "yes"))
factor(0.1 + 0.2, levels = 0.3)
cut(c(3, 70), c(0, 65, Inf))
cut(-1, c(-Inf, 0))
