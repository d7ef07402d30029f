plants <- read.csv("plants.csv")
summary(plants)
mean_height <- mean(plants$height)

std_error <- function(x) {
  if (!is.numeric(x)) stop("x must be numeric")
  sd(x) / sqrt(length(x))
}

fit <- lm(height ~ light, data = plants)
summary(fit)
plot(height ~ light, data = plants)
abline(fit)
