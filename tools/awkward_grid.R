# Runs each line of a file as one case, in GNU R or minir, for awkward_grid.py.
# A record starts with \x01 and the case; a line that starts with \x02 is a condition.
x <- c(2, 5, 3, 9, 4, 7)
y <- c(1, 4, 4, 8, 2, 9)
g <- factor(c("a", "b", "a", "b", "a", "b"))
s <- c("one two", "three")
m <- matrix(c(4, 1, 2, 1, 5, 3, 2, 3, 9), 3)
d <- data.frame(x, y, g)
day <- as.Date("2020-03-15")
fit <- lm(y ~ x, d)

local({
  note <- function(kind, condition) {
    cat("\n\x02", kind, " ", gsub("\n", " ", conditionMessage(condition)), "\n", sep = "")
  }
  show <- function(value) {
    cat("\n", typeof(value), class(value), "\n")
    if (!is.function(value) && !is.environment(value)) print(value)
  }
  pdf(NULL)
  for (case in readLines(commandArgs(TRUE))) {
    cat("\n\x01", case, "\n", sep = "")
    flush(stdout())
    set.seed(1)
    tryCatch(
      withCallingHandlers(
        show(eval(str2lang(case), new.env(parent = globalenv()))),
        warning = function(w) {
          note("warning", w)
          tryInvokeRestart("muffleWarning")
        },
        message = function(m) {
          note("message", m)
          tryInvokeRestart("muffleMessage")
        }
      ),
      error = function(e) note(if (inherits(e, "internalError")) "fault" else "error", e)
    )
  }
  cat("\n\x01\n")
})
