# A missing integer must never surface as the number that stores it.
x <- c(3L, NA, -2L)
x + 1L
x * 0L
x / 2L
x %/% 2L
x %% 2L
x^2
-x
abs(x)
x < 0
x == x
!x
x & TRUE
c(x, 0.5)
c(x, "a")
sum(x)
sum(x, na.rm = TRUE)
prod(x)
mean(x)
min(x)
range(x, na.rm = TRUE)
pmin(x, 0L)
cumsum(x)
cummin(x)
diff(x)
sort(x)
order(x, decreasing = TRUE)
rank(x)
which.min(x)
ifelse(x > 0, x, 0L)
round(x, -1)
letters[c(2L, NA)]
match(NA, x)
as.numeric(x)
as.logical(x)
