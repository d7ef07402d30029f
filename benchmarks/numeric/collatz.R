steps <- function(n) {
  count <- 0
  while (n != 1) { n <- if (n %% 2 == 0) n / 2 else 3 * n + 1; count <- count + 1 }
  count
}
longest <- 0
for (start in 1:80000) longest <- max(longest, steps(start))
longest
