c(1.5, NA, Inf)
c(a = 1, bb = NA)
1e5
100000L
123456.789
1e-300
c(1e-10, 1)
1e15
1e-5
0.1 + 0.2
99999.5
c(1.1, 2.25)
print(pi, digits = 20)
print(c(123.456, 0.001), digits = 2)
print(9.9999999)
print(99999999)
tryCatch(print(0.5, digits = 0), error = conditionMessage)
tryCatch(print(c(123.5, 1.2), digits = 0), error = conditionMessage)
1e100
1e-99
c(1e-99, 1)
c(1e+99, 1e+100, -1)
c(a = "x", b = NA)
print(c("a", NA), quote = FALSE)
c("a\n", "é", "日本語")
letters
print(letters, right = TRUE, width = 30)
as.raw(1:3)
c(1 + (0+2i), NA, -1.5 - (0+0.25i))
1e+05 + (0+0.1i)
1/3 + (0+1e-20i)
complex(real = NaN, imaginary = 1)
character()
integer()
setNames(1, "a")[0]
list()
setNames(list(), character())
NULL
