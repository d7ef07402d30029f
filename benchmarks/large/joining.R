set.seed(1); n <- 1e6
orders <- data.frame(customer = sample(1e5, n, TRUE), amount = runif(n))
customers <- data.frame(customer = 1:1e5, age = sample(18:90, 1e5, TRUE))
joined <- merge(orders, customers)
head(joined[order(-joined$age, joined$amount), ], 3)
