for (p in list(c(6, -5, 1), c(1, -0.5, 0.3), 1:4, c(1, 2, 1), c(0, 0, 1, 1), c(1, 0, 0, 0, -1)))
  print(round(polyroot(p), 6))
polyroot(1)
