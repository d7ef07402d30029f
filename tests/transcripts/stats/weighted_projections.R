fit <- lm(dist ~ speed, cars, weights = 1 / speed)
head(proj(fit), 3)
head(proj(fit, unweighted.scale = TRUE), 3)
qr.influence(qr(cbind(1, c(1, 2, 10))), c(1, -1, 0.1), tol = 0.1)$hat
tryCatch(lm.fit(cbind(1, 1:3), c(1, 3, 2), method = "svd"), warning = conditionMessage)
