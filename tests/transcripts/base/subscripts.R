attempt <- function(expr) {
  tryCatch(
    withCallingHandlers(print(expr), warning = function(w) {
      cat("warning: ", conditionMessage(w), "\n", sep = "")
      invokeRestart("muffleWarning")
    }),
    error = function(e) cat("error: ", conditionMessage(e), "\n", sep = "")
  )
}

x <- c(a = 1, b = 2, c = 3)
l <- list(a = 1, bcd = list(e = 2, f = "z"), NULL)
m <- matrix(1:6, 2, dimnames = list(r = c("a", "b"), k = c("x", "y", "z")))
a <- array(1:24, 2:4)
p <- matrix(1:6, 2)

x[0]
x[5]
x[NA]
x[NA_integer_]
x[c(1, NA)]
x[-1]
x[-5]
attempt(x[c(-1, 1)])
attempt(x[c(-1, NA)])
x[c(-1, 0)]
x["z"]
x[c(TRUE, FALSE)]
x[c(TRUE, NA, FALSE, TRUE)]
x[2.9]
x[-0.5]
x[NULL]
x[]
attempt(x[list(1)])
attempt(x[1, 2])
x[factor(c("z", "y"))]
x[Inf]
x[-Inf]
x[1e15]
attempt(x[sum])
attempt(x[1i])
x[""]

names(x[5])
names(x["z"])
names(l[5])
names(l["z"])
names(c(a = "u")[2])
l[5]
(1:3)[-2]
(1:3)[-1.5]
(1:3)[-3]
letters[c(0, 27, 1)]
NULL[1]
NULL[[1]]
NULL$a
attempt(sum[1])
attempt(mean[[1]])
attempt(mean$a)
attempt(quote(a)[1])
attempt(globalenv()[1])
attempt(x$a)

x[[1]]
x[["b"]]
attempt(x[[4]])
attempt(x[["z"]])
attempt(x[[0]])
attempt(x[[-1]])
attempt(x[[-1L]])
attempt(x[[0L]])
attempt(x[[NA]])
attempt(x[[1:2]])
attempt(x[[NULL]])
attempt(x[[integer(0)]])
attempt(x[[]])
(1:2)[[-1]]
attempt((1:2)[[-3]])
attempt(1[[-1]])
x[[TRUE]]
attempt(x[[FALSE]])
attempt(x[[1, 1]])
attempt(x[[list(1)]])
attempt(x[[0.5]])
attempt(x[[NA_character_]])
attempt(x[[Inf]])

l[["z"]]
attempt(l[[4]])
l[[NA]]
l[[c(2, 1)]]
l[[c("bcd", "f")]]
attempt(l[[c("q", "f")]])
l[[c("bcd", "q")]]
attempt(l[[c(2, 5)]])
attempt(l[[c(1, 1, 1)]])
attempt(l[[c(5, 1)]])
l$b
l[["b"]]
l[["b", exact = FALSE]]
l$"a"
attempt(list()[[1]])
list(1)[["a"]]

m[1, ]
m[, 2]
m[1, 1]
m[, 2, drop = FALSE]
m["a", c("z", "x")]
attempt(m[3, 1])
attempt(m["q", ])
m[-1, -1]
attempt(m[c(TRUE, FALSE, TRUE), ])
m[NA, ]
m[c(1, NA), 1]
m[0, ]
m[0, 0]
m[m>2]
m[cbind(1:2, 2:3)]
m[cbind("a", "y")]
attempt(m[cbind(3, 1)])
m[cbind(c(0, NA, 1), 1)]
attempt(m[cbind(-1, 1)])
attempt(m[1, 1, 1])
m[[2, 2]]
m[["a", "z"]]
attempt(m[[3, 1]])
m[[5]]
attempt(p["a", ])
p[, 3]
p[2, ]
attempt(p[, 4])
m[, ]
m[]
m[7]
m[NULL, 1]
dimnames(m[0, 0])
dimnames(p[0, 0])
attempt(m[[1:2, 1]])
attempt(m[[1, ]])

a[1, , ]
a[, , 1]
a[1, 2, ]
a[1, 2, 3]
a[, , 1, drop = FALSE]
a[cbind(1, 2, 3)]
attempt(a[1, 1])
attempt(a[3, 1, 1])

o <- array(1:3, 3, list(k = c("a", "b", "c")))
o[2:3]
o[2]
o["b"]
o[[2]]
o[0]
o[c(1, 5)]
matrix(1:2, 1, dimnames = list("r", NULL))[1, 1]

structure(1:3, class = "u", z = 1)[1:2]
structure(1:3, class = "u", z = 1)[]
.subset(factor(c("a", "b")), 1)
.subset2(factor(c("a", "b")), 1)

q <- quote(f(a, b = 2))
q[[1]]
q[-1]
q[1:2]
q$b
attempt(q[[4]])
q[0]
expression(a, b+1)[2]
expression(a, b+1)[[2]]
pairlist(a = 1, b = 2)[1]
(y~a+b)[[3]]
(y~a+b)[-2]

f <- function(x, i) x[i]
f(1:3)
g <- function(x, i, j) x[i, j]
g(p, 1)

`[<-`(x, 5, 9)
`[<-`(x, "z", 9)
`[<-`(1:2, c("u", "u", "v"), 1:3)
`[<-`(1:3, 2, "a")
`[<-`(1:3, 2, 2.5)
attempt(`[<-`(1:3, 1:2, 1:3))
attempt(`[<-`(1:3, 2, NULL))
`[<-`(1:3, 0, NULL)
attempt(`[<-`(1:3, 2, integer(0)))
attempt(`[<-`(1:3, c(1, NA), 1:2))
`[<-`(1:3, c(1, NA), 0L)
`[<-`(1:3, c(TRUE, NA, FALSE, FALSE), 0L)
`[<-`(1:3, -1, 0L)
`[<-`(1:3, 2, list(0))
attempt(`[<-`(1:3, 2, sum))
`[<-`(1:3, FALSE, "a")
`[<-`(NULL, 3, 1)
`[<-`(NULL, "a", "b")
`[<-`(NULL, 1, list(1))
`[<-`(NULL, 1, NULL)
attempt(`[<-`(as.raw(1), 1, 1))
attempt(`[<-`(sum, 1, 1))
`[<-`(p, 8, 0L)
`[<-`(integer(0), 1, integer(0))
attempt(`[<-`(integer(0), 1, character(0)))

`[<-`(l, 1, NULL)
`[<-`(l, "q", NULL)
`[<-`(list(1), 3, NULL)
`[<-`(l, 1, list(NULL))
`[<-`(list(1), 2:3, 1:2)
attempt(`[<-`(list(1), 1, sum))
attempt(`[<-`(list(1), 1, quote(f(a))))
attempt(`[<-`(list(1), 1, list()))
attempt(`[<-`(expression(1), 2, quote(f(a))))

`[<-`(m, 1, , 0)
attempt(`[<-`(m, 1, , 1:2))
attempt(`[<-`(m, 3, 1, 0))
`[<-`(m, "a", "x", "u")
`[<-`(m, m>2, NA)
`[<-`(m, cbind(1:2, 1:2), c(0, 9))
attempt(`[<-`(x, 1, 1, 0))
attempt(`[<-`(m, 1, 1, 1, 0))
attempt(`[<-`(m, 1, 1, NULL))
attempt(`[<-`(m, 1, 1, integer(0)))
attempt(`[<-`(m, c(1, NA), 1, 1:2))
`[<-`(m, , value = 0)
`[<-`(a, 1, , 1, 0L)[, , 1]
`[<-`(p, 1, 1, list(1:2))

`[[<-`(x, 2, 9)
`[[<-`(x, "z", 9)
`[[<-`(x, 5, 9)
attempt(`[[<-`(x, 1, 1:2))
attempt(`[[<-`(x, 1, NULL))
attempt(`[[<-`(x, 0, 1))
attempt(`[[<-`(x, 0L, 1))
attempt(`[[<-`(x, -1, 1))
attempt(`[[<-`(x, NA, 1))
attempt(`[[<-`(x, NA_real_, 1))
attempt(`[[<-`(x, 1:2, 1))
attempt(`[[<-`(x, NULL, 1))
`[[<-`(x, 1, list(1))
`[[<-`(NULL, 1, 1)
`[[<-`(NULL, "a", 1:2)
`[[<-`(l, 2, NULL)
`[[<-`(list(1), 3, 2)
`[[<-`(list(1), 3, NULL)
attempt(`[[<-`(list(1), 0, 2))
`[[<-`(l, c("bcd", "g"), 5)$bcd
attempt(`[[<-`(l, c("q", "g"), 5))
`[[<-`(m, 1, 2, 0L)
attempt(`[[<-`(m, 3, 2, 0L))
attempt(`[[<-`(x, 1, 2, 0L))
`[[<-`(q, 2, quote(z))
`[[<-`(q, "c", 1)
`[[<-`(q, 2, NULL)
attempt(`[[<-`(list(1), , value = 1))
attempt(`[[<-`(list(1), NA, 1))
attempt(`[[<-`(mean, 1, 1))

attempt(`$<-`(x, z, 1))
`$<-`(NULL, z, 1)
`$<-`(l, a, NULL)
`$<-`(list(1), z, 2)
`$<-`(q, b, NULL)
attempt(`$<-`(mean, a, 1))
`$<-`(list(a = 1), a, NULL)
`$<-`(NULL, a, NULL)
attempt(`$<-`(quote(a), a, 1))
`[<-`(q, 2, list(1))
attempt(`[<-`(q, 2, quote(g(1))))
attempt(`$<-`(integer(0), a, 1))

e <- new.env()
e$a <- 1
e[["b"]] <- 2
e[["b"]]
e$zz
attempt(e[[1]])
attempt(`[[<-`(e, 1, 1))
attempt(`[<-`(e, "a", 1))
