set.seed(1)
mean(replicate(1.5e5, any(duplicated(sample(365, 23, replace = TRUE)))))
