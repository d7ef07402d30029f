# Do longer flippers go with heavier penguins, and does that hold within each species?
birds <- na.omit(penguins)
aggregate(cbind(flipper_len, body_mass) ~ species, birds, mean)

fit <- lm(body_mass ~ flipper_len + species, birds)
summary(fit)

set.seed(1)
slopes <- replicate(500, coef(update(fit, data = birds[sample(nrow(birds), replace = TRUE), ]))[2])
quantile(slopes, c(0.025, 0.975))

# Drawn into Rplots.pdf.
plot(body_mass ~ flipper_len, birds, col = species, pch = 19,
     xlab = "Flipper length (mm)", ylab = "Body mass (g)")
abline(lm(body_mass ~ flipper_len, birds), lty = 2)
legend("topleft", levels(birds$species), col = 1:3, pch = 19)
