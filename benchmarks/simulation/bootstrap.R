set.seed(1)
medians <- replicate(30000, median(sample(faithful$eruptions, replace = TRUE)))
quantile(medians, c(0.025, 0.975))
