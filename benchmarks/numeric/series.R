total <- 0
for (i in 1:2e7) total <- total + (-1)^(i %% 2) / (2 * i + 1)
total
