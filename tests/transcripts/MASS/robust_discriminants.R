said <- function(x) tryCatch({ x; "nothing" }, condition = conditionMessage)
library(MASS)
set.seed(1)
lda(Species ~ Sepal.Length + Petal.Width, iris, method = "t", nu = 7)
lda(sp ~ FL + RW, crabs, method = "mve")$svd
for (method in c("t", "mve", "mle")) print(qda(sp ~ FL + RW, crabs, method = method)[c("means", "ldet")])
some <- iris[20:140, ]
for (fit in list(lda(Species ~ ., some), qda(Species ~ ., some)))
  for (method in c("predictive", "debiased")) print(predict(fit, iris[71, ], method = method)$posterior)
predict(qda(Species ~ ., some), method = "looCV")$posterior["71", ]
predict(lda(Species ~ ., some), iris[71, ], dimen = 1, prior = c(0.2, 0.3, 0.5))
said(lda(Species ~ ., iris[1:100, ]))
said(qda(Species ~ ., iris[1:100, ]))
said(lda(Species ~ . + I(2 * Sepal.Length), iris))
unnamed <- lda(unname(as.matrix(iris[1:2])), iris$Species)
unnamed$means
said(predict(unnamed, iris[1:2]))
