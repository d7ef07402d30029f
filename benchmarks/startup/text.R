cat(sprintf("%s: %.2f\n", c("a", "b"), c(1.5, pi)))
