options(OutDec = ",")
1.5
cat(1.5, "\n")
paste(1.5)
format(1.5)
formatC(1.5)
data.frame(a = 1.5)
options(OutDec = ".")
set.seed(1)
x <- round(runif(300) * 1000, 2)
format(x)[1:3]
format(c(x, 1e-04))[1]
format(c(x * 1e+10, NA))[1]
format(-x, digits = 2)[1:3]

options(scipen = -3)
1
1L
format(10)
options(scipen = 10)
1e10
1e-10
paste(1e+10)
options(scipen = 0, digits = 3)
pi * 1000
1234567
c(1.23456, 123.456)
summary(c(1.234, 1000.5))
data.frame(a = c(0.000123, 1))
options(digits = 7, width = 30)
head(iris, 2)
1:20
c(aaaaaaaa = 1, bbbbbbbbb = 2, cccccccccc = 3)
table(1:12)
factor(letters)
options(width = 80, max.print = 6)
1:10
matrix(1:20, 5)
head(iris, 3)
table(1:10)
options(max.print = 99999)
