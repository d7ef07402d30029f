set.seed(1)
len <- ToothGrowth$len; supp <- ToothGrowth$supp == "OJ"
differences <- numeric(60000)
for (i in seq_along(differences)) {
  shuffled <- sample(len)
  differences[i] <- mean(shuffled[supp]) - mean(shuffled[!supp])
}
mean(abs(differences) > 3.7 + 1e-9)
