library(tibble)
tibble(a = c(1000.5, 123.456, NA, 0), b = c(1e-10, 1, 1e10, NaN), c = c(1e15, 2, -Inf, 3), d = c(0.1, 0.00012, 99.99, 100.001))
tibble(e = c("a", " b", "", NA), f = list(1, 1:3, NULL, mean), g = ordered(c(1, 2, NA, 1)), h = as.POSIXct("2020-01-01", tz = "UTC") + 0:3, i = as.difftime(1:4, units = "days"))
tibble(j = c(1e-20, -3e-5, NA, 0), k = c(1234567890123, 1.5, 2, 3), l = c(1.0001, 2.5, 0.1 + 0.2, 10.10), m = c(TRUE, NA, FALSE, TRUE))
ggplot2::msleep
ggplot2::mpg
ggplot2::diamonds
print(ggplot2::midwest, n = 2)
print(ggplot2::msleep, n = 2, width = Inf)
print(as_tibble(swiss), n = 2, width = 40)
tibble()
tibble(a = 1, b = "c")[0, ]
tibble(`a very long name for a column indeed` = 1, another_very_long_name_for_a_column = "x", and_yet_another_very_long_name = 2, z = 3)
glimpse(ggplot2::msleep)
glimpse(ggplot2::economics)
str(ggplot2::diamonds)
enframe(c(a = 1, b = 2)) |> add_row(name = "c", .before = 1) |> add_column(k = 3:1)
as_tibble(table(cyl = mtcars$cyl))
rownames_to_column(head(mtcars[1:2], 2), "car")
t <- tibble(x = 1:3, y = letters[1:3])
t$z <- t$x / 7
t[2, "x"] <- 9L
t[order(-t$x), ]
head(t, 2)
summary(t)
rbind(t, t)
