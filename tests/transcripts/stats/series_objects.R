failure <- function(code) tryCatch(code, condition = conditionMessage)
sales <- ts(c(12, 15.5, 11, 19, 14, 18, NA, 23), start = c(2021, 3), frequency = 4)
sales
ts(1:14, end = c(2020, 2), frequency = 12)
ts(1:3, start = c(2, 5), frequency = 7)
ts(c("a", "bb"), start = 1990)
c(start(sales), end(sales), frequency(sales), deltat(sales))
time(sales)
cycle(sales)
diff(sales, 2)
sales / lag(sales, -1)
both <- cbind(sales, ahead = lag(sales, 2))
both
both[, "ahead"]
ts.intersect(both, index = 1:10 * 0 + ts(1:10, start = 2022, frequency = 4))
window(sales, 2022, c(2022, 3))
window(sales, 2021, deltat = 1, extend = TRUE)
window(sales, 2023, 2023) <- 20
sales[2] <- 16
sales
failure(window(sales, 2000))
failure(sales[20] <- 1)
failure(ts(1:3, start = 1, end = 2.5))
na.contiguous(ts(c(1, NA, 2, 3, NA)))
filter(sales, c(0.25, 0.5, 0.25))
filter(1:4, 0.5, "recursive", init = 2)
embed(1:5, 3)
toeplitz(3:1)
diffinv(1:4, xi = 10)
