attempt <- function(expr) {
  tryCatch(
    withCallingHandlers(print(expr), warning = function(w) {
      cat("warning: ", conditionMessage(w), "\n", sep = "")
      invokeRestart("muffleWarning")
    }),
    error = function(e) cat("error: ", conditionMessage(e), "\n", sep = "")
  )
}

x <- c(12, 3, 7, 7, 28, 1, 9, 5, 20, 6, 2, 15, 8)
sort(x, partial = c(4, 10))
sort(x, partial = 7)
attempt(sort(x, partial = 20))
sort(c(NA, x), partial = 2, na.last = TRUE)

y <- 1:5
y[[2]] <- 2.5
y
y[8] <- 1
y
y[y>2] <- 0
y
attempt(y[c(TRUE, FALSE)] <- c(7, 8, 9))
y
y[-1] <- NA
y
l <- list()
l$a$b <- 1
l[["c"]][2] <- 5
l$a <- NULL
l
n <- NULL
n["a"] <- 1
n[["b"]] <- 2
n
n <- c()
n[[1]] <- "a"
n
n <- c()
n$a <- 1:2
n

m <- matrix(0, 2, 2)
m[1, ] <- c("a", "b")
m
m <- matrix(1:4, 2)
m[m>2] <- c(.5, .6)
m
diag(m) <- 0
attempt(m[, 2] <- NULL)
attempt(m[3, ] <- 1)
attempt(m[, "a"])
names(m) <- letters[1:4]
m[2:3]
m[1, ]
l <- list(1, 2)
attempt(l[[3]][[2]] <- 1)
l
attempt(l[1] <- mean)
l[2:3] <- list(NULL)
l
l[c("a", "b")] <- 1:2
l
l <- list(a = 1)
l[["a"]][["b"]] <- 2
l

a <- array(1:8, c(2, 2, 2), list(a = 1:2, b = c("u", "v"), c = NULL))
a[, , 1]
a[, "u", ]
a["1", "v", 2]
a[, , 2, drop = FALSE]
a[-1, , ]
a[, 0, ]
a[a>6]
a[NA, 1, 1]
lm <- matrix(list(1, "a", TRUE, NULL), 2)
lm[1, ]
lm[[2, 1]]
lm[, 2, drop = FALSE]

t1 <- table(g = c("a", "b", "a"))
t1*2
t1/sum(t1)
t1>1
round(t1/3, 2)
t1["a"]
t1[["a"]]
names(t1)
t1+c(1, 2)
-t1
sqrt(t1)
rev(t1)
sort(t1)
as.vector(t1)
c(t1)
max(t1)
t1[t1>1]
t1[order(-t1)]
t1["z"] <- 5
t1
unname(table(1:2))
is.na(table(1))
which(table(c(1, 1, 2))>1)
rank(table(c(1, 1, 2)))
ifelse(table(c(1, 1, 2))>1, "y", "n")
unlist(list(a = table(1:2)))

f <- factor(c("lo", "hi", NA))
ifelse(f=="lo", 1, 0)
c(f, f)
rev(f)
rep(f, each = 2)
f %in% "lo"
match("hi", f)
as.vector(f)
is.na(f)
unique(f)
sort(f, na.last = TRUE)
head(f, 1)
length(f) <- 4
f
as.integer(f)
append(f, f)
rle(as.character(f))$lengths
range(as.integer(f), na.rm = TRUE)
seq_along(f)
attempt(cumsum(f))
attempt(abs(f))
which(f=="hi")
identical(f, f[])
is.vector(f)
setdiff(f, "lo")
as.logical(factor("TRUE"))
attempt(as.numeric(levels(f)))

d <- data.frame(a = c(2, 1), b = c(4, NA))
unlist(d)
c(d)
rev(d)
length(d)
lengths(d)
is.na(d)
range(d, na.rm = TRUE)
round(d/3, 1)
sqrt(d)
as.list(d)
as.character(d)
head(d, -1)
tail(d, 1)
attempt(mean(d))
d %in% 2
which(d==2)
which(d==2, arr.ind = TRUE)
ifelse(is.na(d), 0, 1)
rep(d, 2)
attempt(is.finite(d))
attempt(diff(d))
seq(d)
seq_along(d)
unique(d$b)
attempt(which.max(d))
cumsum(d)
replace(d, is.na(d), 0)
setNames(d, c("x", "y"))
append(d, list(z = 1))
attempt(as.integer(d[1]))
attributes(unclass(d))
as.vector(d[1, ])
attempt(order(d[1]))
identical(d, d[, ])
factorial(d[1])
log(d, 2)
max(d[1, ])
union(d[1], d[2])

length.u <- function(x) 2L
`[.u` <- function(x, i) structure(unclass(x)[i], class = "u")
u <- structure(c(3, 1, 2), class = "u")
length(u)
rev(u)
seq_along(u)
as.character.u <- function(x, ...) "U"
as.character(u)
as.numeric.u <- function(x, ...) 0
as.numeric(u)
as.double.u <- function(x, ...) -1
as.double(u)
as.numeric(u)
c.u <- function(...) "cu"
c(u, 1)
Summary.u <- function(..., na.rm) .Generic
range(u)
Math.u <- function(x, ...) .Generic
log10(u)
log(u, 2)
round(u)
trunc(u)
cumsum(u)
log2(u)
signif(u)

sum(1:10, na.rm = T, 2)
mean(x = 1:3)
mean(c(1, NA), na.rm = "TRUE")
round(x = 1.234, dig = 1)
seq(fr = 1, t = 3)
seq(1, 10, len = 3)
rep(1:2, ti = 2)
rep(1:2, e = 2)
attempt(rep("a", times = c(2, 3)))
sort(1:3, dec = TRUE)
c(1, 2)[3][[1]]
c(x = 1)["x"]
list(x = 1)[x = 1]
sum(c(a = 1), x = 2)
attempt(rev())
log(x = 100, base = 10)
log(100, b = 10)
log(exp(1), )
round(1.5, )
rep(1, 2, )
seq(1, 3, )
attempt(max(1, ))
exp(1)^2
5 %in% c()
attempt(abs(NULL))
attempt(cumsum("a"))
mean(NA)
sum(NA)
max(NA)
prod(NA)
