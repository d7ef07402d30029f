set.seed(1)
errors <- replicate(150, {
  fold <- sample(rep(1:8, length.out = nrow(mtcars)))
  mean(sapply(1:8, function(k) {
    fit <- lm(mpg ~ wt + hp, mtcars[fold != k, ])
    mean((mtcars$mpg[fold == k] - predict(fit, mtcars[fold == k, ]))^2)
  }))
})
mean(errors)
