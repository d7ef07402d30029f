inside <- function(size) {
  count <- 0L
  for (row in 1:size) for (column in 1:size) {
    a <- 3 * column / size - 2; b <- 2 * row / size - 1; x <- 0; y <- 0; turn <- 0
    while (turn < 200 && x * x + y * y < 4) { t <- x * x - y * y + a; y <- 2 * x * y + b; x <- t; turn <- turn + 1 }
    if (turn == 200) count <- count + 1L
  }
  count
}
inside(500)
