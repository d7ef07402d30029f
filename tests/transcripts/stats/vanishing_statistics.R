x <- cbind(Estimate = c(-165.32, 47.23), SE = c(407521, 115264), z = c(-4e-4, 4.1e-4), "Pr(>z)" = 1)
printCoefmat(x, digits = 4)
printCoefmat(x[, 1:3], digits = 4)
summary(stl(nottem, "periodic", robust = TRUE))
