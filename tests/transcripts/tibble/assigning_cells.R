library(tibble)
t <- tibble(n = 1:4, s = letters[1:4])
t[t$n > 2, "n"] <- 0
t
fails <- function(code) inherits(try(code, silent = TRUE), "try-error")
c(fails(t[1, "n"] <- 1.5), fails(t[1, "s"] <- 5), fails(t$k <- 1:2), fails(t[, "n"] <- "a"))
summary(tibble(films = list("b", "a")))
