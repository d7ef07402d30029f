set.seed(1); n <- 5e5
d <- data.frame(id = 1:n, x = round(rnorm(n), 5), y = round(runif(n), 6), group = sample(letters, n, TRUE))
write.csv(d, "large.csv", row.names = FALSE)
back <- read.csv("large.csv")
colMeans(back[1:3])
