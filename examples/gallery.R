# Draws the gallery of docs/plots.md:  minir examples/gallery.R docs/gallery
folder <- if (length(commandArgs(TRUE))) commandArgs(TRUE)[1] else "."
picture <- function(name, code) {
  svg(file.path(folder, paste0(name, ".svg")), width = 5.5, height = 5)
  on.exit(dev.off())
  invisible(code)
}

picture("scatter", {
  fit <- lm(mpg ~ wt, mtcars)
  plot(mpg ~ wt, mtcars, col = factor(cyl), pch = 19, main = "Fuel use by weight")
  abline(fit, lty = 2)
  text(4.3, 23, bquote(R^2 == .(round(summary(fit)$r.squared, 2))))
  legend("topright", c("4", "6", "8"), col = 1:3, pch = 19, title = "Cylinders")
})

picture("histogram", {
  hist(precip, freq = FALSE, col = "lightblue", main = "Rainfall in US cities", xlab = "Inches")
  curve(dnorm(x, mean(precip), sd(precip)), add = TRUE, lwd = 2)
  rug(precip)
})

picture("boxplot", boxplot(weight ~ Diet, ChickWeight, notch = TRUE, col = hcl.colors(4, "Set 2")))

picture("diagnostics", {
  par(mfrow = c(2, 2), mar = c(4, 4.5, 2, 1.5))
  plot(lm(Volume ~ Girth + Height, trees))
})

picture("surface", {
  image(volcano, col = hcl.colors(20, "Terrain"), main = "Maunga Whau")
  contour(volcano, add = TRUE)
})

picture("lattice", print(lattice::xyplot(
  len ~ dose | supp, ToothGrowth, type = c("p", "r", "g"), main = "Tooth growth"
)))
