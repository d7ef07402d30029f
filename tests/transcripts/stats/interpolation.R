x <- c(1, 2, 4, 5, 8)
y <- c(1, 3, 4, 9, 9.5)
approx(x, y, n = 4)
approxfun(x, y, "constant", rule = 2)(c(0, 2, 4.5, 9))
for (method in c("fmm", "natural", "hyman", "monoH.FC")) {
  curve <- splinefun(x, y, method)
  print(c(curve(c(0, 4.2, 9)), curve(1.5, deriv = 1)))
}
spline(x, c(1, 3, 4, 9, 1), n = 4, method = "periodic")

for (n in 2:5) print(spline(2^(1:n), c(c(1, 5, 2, 3)[1:(n - 1)], 1), n = 5, method = "periodic")$y)
