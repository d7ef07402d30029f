components <- princomp(swiss, cor = TRUE)
summary(components, loadings = TRUE)
predict(components, swiss[1:2, ])
biplot(components)
par("usr")
factanal(attitude, 2, rotation = "promax")
varimax(loadings(components)[, 1:2])
cancor(swiss[1:2], swiss[3:5])$cor
summary(prcomp(USArrests, rank. = 2))$importance

# A search that takes about 100 steps
round(factanal(MASS::UScrime[c(1, 3:11)], 3)$uniquenesses, 2)
