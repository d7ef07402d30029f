set.seed(11)
sample(12); sample(letters, 3); sample(6, 8, replace = TRUE); sample(1e8, 2)
sum(sample(50000) / 1:50000)
sample(5, 3, prob = 5:1); sample(4, 8, TRUE, c(1, 1, 1, 3)); sample(300, 4, TRUE, 1:300)
saved <- .Random.seed
saved[1:3]
first <- runif(2)
.Random.seed <- saved
identical(first, runif(2))
tryCatch(sample(3, 4), error = conditionMessage)
suppressWarnings(set.seed(11, sample.kind = "Rounding"))
sample(12); RNGkind()
jitter(1:3)
