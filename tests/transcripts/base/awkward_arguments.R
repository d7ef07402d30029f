refusal <- function(expr) cat(tryCatch({ expr; "answered" }, error = conditionMessage), "\n")
x <- c(2, 5, 3, 9, 4, 7)
y <- c(1, 4, 4, 8, 2, 9)
g <- factor(c("u", "v", "u"))

# A second sample where a flag or a single number belongs
refusal(sd(x, y))
refusal(median(x, y))
refusal(density(x, y))
refusal(stem(x, y))
refusal(as.data.frame(x, y))
refusal(sd(x, NULL))
refusal(sd(x, NA))

# Factors are not their codes, and samples are not recycled
refusal(qqnorm(g))
refusal(Re(g))
refusal(plot(g, y))
refusal(pairwise.t.test(x, g))
refusal(rnorm(3, list(1, 2)))
prettyNum(g)

# Empty, missing and infinite input
diff(x, Inf)
gray(NULL)
rainbow(0)
topo.colors(-1)
lcm(NA)
simpleError(NA)
stem(-1)
power.t.test(c(10, NA), 1)$power
d <- data.frame(x, y)[1:2, ]
names(d) <- "a"
d

# Parameters by R's names and in R's order
cut(x, 2, NULL, TRUE, TRUE, 3, TRUE)
intToUtf8(c(0xD801, 0xDC37), allow_surrogate_pairs = TRUE)
names(file.info(".", extra_cols = FALSE))
transform(`_data` = data.frame(a = 1), b = 2)
sort.list(x, NULL, TRUE, TRUE)
as.character(as.POSIXct("2020-01-01 10:00:00.25", tz = "UTC"), digits = 0)
set.seed(1)
jitter(x, c(1, 5))
numToBits(2)[57:64]
