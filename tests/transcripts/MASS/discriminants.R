library(MASS)
fit <- lda(Species ~ ., iris, prior = c(0.2, 0.3, 0.5))
fit
predict(fit, iris[c(1, 71), ])
head(lda(type ~ glu + bmi, Pima.tr, CV = TRUE)$posterior, 3)
curved <- qda(type ~ glu + bmi, Pima.tr)
curved
table(predict(curved, Pima.te)$class, Pima.te$type)
head(qda(type ~ glu + bmi, Pima.tr, CV = TRUE)$posterior, 3)
tryCatch(lda(Species ~ ., cbind(iris, k = 1)), error = conditionMessage)
