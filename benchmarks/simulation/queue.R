set.seed(1)
wait <- numeric(6e5)
for (i in 2:length(wait)) wait[i] <- max(0, wait[i - 1] + rexp(1, 1.2) - rexp(1, 1))
mean(wait)
