set.seed(1)
mean(replicate(15000, t.test(rnorm(20), rnorm(20, 0.6))$p.value < 0.05))
