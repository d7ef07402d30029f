attempt <- function(expr) {
  tryCatch(
    withCallingHandlers(print(expr), warning = function(w) {
      cat("warning: ", conditionMessage(w), "\n", sep = "")
      invokeRestart("muffleWarning")
    }),
    error = function(e) cat("error: ", conditionMessage(e), "\n", sep = "")
  )
}

attempt(1:6 + 1:4)
5L/2L
5L%/%2L
-5L%%2L
5L%/%0L
5L%%0L
c(5L, NA)%/%c(0L, 2L)
5%%0
-5%/%0
0%/%0
Inf%/%2
Inf%%2
-1%%Inf
1%%0.1
1%/%0.1
5.5%%-2

attempt(.Machine$integer.max+1L)
attempt(c(1L, NA, 50000L)*50000L)
attempt(-.Machine$integer.max-1L)
TRUE+TRUE
typeof(TRUE+TRUE)
typeof(2L^2L)
NA^0
1^NA
NA_integer_^0L

(-8)^(1/3)
0^-1
c(-8, 4, -Inf)^0.5
(-2)^Inf
(-2)^c(1, 2, .5)
2^1024
(-2)^1025
c(NA, NaN)+1
c(NA, NaN)^3
c(NA, NaN)%%3
c(NA, NaN)%/%3
2^c(NA, NaN)
NA_real_%%2
NA_real_^3

NULL+1
NULL+NULL
1L+NULL
integer(0)+1:3
attempt("a"+1)
attempt(list(1)+1)
attempt(sum+1)
attempt(-"a")
attempt(-NULL)
-TRUE
+TRUE
-c(a = 1L, b = NA)
!c(a = 1, b = 0, c = NA)
attempt(!"a")
attempt(!NULL)
!list()
!character(0)
!matrix(c(TRUE, FALSE), 1)

c(a = 1, b = 2)+c(x = 1, y = 2)
1:2+c(x = 1, y = 2)
c(a = 1)+1:2
matrix(1:4, 2)+1:2
attempt(matrix(1:4, 2)+1:8)
attempt(matrix(1:4, 2)+matrix(1:4, 1))
attempt(matrix(1)+1:3)
attempt(1:3+matrix(1))
matrix(1:4, 2)+numeric(0)
attempt(matrix(1)==1:3)
attempt(matrix(1:4, 2)>1:3)

structure(1:2, u = "a")+structure(1:2, u = "b", v = 1)
structure(1, u = "a")+1:2
structure(1:2, u = "a")>1
structure(c(a = 1), u = 1)*2

"a"<"B"
c("a", "B", NA)<"b"
"10"<9
1=="1"
TRUE=="TRUE"
NA=="a"
0.1+0.2==0.3
NULL==1
list(1, 2)==1
list("a", 2)=="a"
attempt(list(1:2, 2)==1)
attempt(list(1, NULL)==1)
attempt(list(1, 2)==list(1, 3))
quote(a)=="a"
quote(a+b)=="a + b"
attempt(sum==1)
attempt(1i<2)
1i==1i
as.raw(1)==1
c(1, NA, NaN)>0
1:3==c(1, NA, 3)
NA>1
NaN==NaN
1:3>NA_real_

c(TRUE, FALSE, NA)&NA
c(TRUE, FALSE, NA)|NA
0:2&1
attempt("a"&TRUE)
NULL&TRUE
attempt(character(0)&TRUE)
as.raw(12)&as.raw(6)
xor(c(TRUE, NA), TRUE)
xor(as.raw(1), as.raw(3))
isTRUE(c(a = TRUE))
isTRUE(NA)
isFALSE(FALSE)
c(a = TRUE)|FALSE

(1+2i)*(3-1i)
(1+2i)/0
1i^2
(1+2i)^0.5
attempt(1i%%2)
NA+1i
`+`(1)
attempt(`*`(1))
NULL %||% 2
attempt(1e20%%3)
2L*0.5
