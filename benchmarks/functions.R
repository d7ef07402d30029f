# usage: functions.R FILE SIZE      Prints the processor seconds of one call of each line of FILE.
n <- as.numeric(commandArgs(TRUE)[2])
set.seed(1)
x <- rnorm(n); y <- x + rnorm(n); u <- runif(n); k <- sample(min(n, 100), n, TRUE); b <- u > 0.5
s <- paste0(sample(letters, n, TRUE), sample(n)); g <- factor(rep_len(c("a", "b", "c"), n))
digits <- as.character(round(x, 4)); dates <- format(as.Date("2020-01-01") + k)
d <- data.frame(x, y, g, k); lookup <- data.frame(k = 1:100, z = 100:1); fit <- lm(y ~ x + g, d)
m <- matrix(x, ncol = 10); square <- crossprod(matrix(rnorm(min(n, 300)^2), min(n, 300)))
pieces <- lapply(1:(n / 10), function(i) c(i, 1, 2))
csv <- tempfile(); out <- tempfile(); write.csv(d, csv, row.names = FALSE)
pdf(tempfile())

clock <- function() sum(proc.time()[1:2])
for (line in readLines(commandArgs(TRUE)[1])) {
  once <- eval(call("function", NULL, str2lang(line)))
  seconds <- tryCatch(suppressWarnings({
    times <- 1
    repeat {
      start <- clock()
      for (turn in seq_len(times)) once()
      spent <- clock() - start
      # The first call may also load a library.
      if (spent > 0.04 && times > 1) break
      times <- times * if (spent < 0.01) 4 else 2
    }
    spent / times
  }), error = function(e) NA)
  cat(seconds, "\n")
}
