said <- function(x) tryCatch({ x; "nothing" }, condition = conditionMessage)
library(splines)
tied <- c(1, 1, 1, 1, 2, 4, 7, 9, 9, 9, 9)
said(bs(tied, df = 8))
attr(suppressWarnings(ns(tied, df = 6)), "knots")
said(bs(c(1, 1, 1, 1, 1, 2, 9), df = 5))
said(ns(c(1, 3, 3, 3, 3, 3, 3), df = 3))
said(bs(1:5, df = 2))
ns(3, df = 2)[, ]
bs(c(1, NA, 3, 4, 7), degree = 1, knots = 3, intercept = TRUE)[, ]
fit <- lm(dist ~ ns(speed, 3), cars)
predict(fit, data.frame(speed = c(0, 15, 30)), interval = "confidence")
said(predict(bs(cars$speed, 4), 30))
