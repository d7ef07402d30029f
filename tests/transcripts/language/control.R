why <- function(expr) tryCatch(expr, error = conditionMessage, warning = conditionMessage)
for (test in list(NA, NULL, 1:2, "yes", "true", 0, NA_real_, list(1))) print(why(if (test) "y" else "n"))
for (x in list(NA, "a", 1:2, NULL, logical(0), 2)) print(why(x && TRUE))
c(NA || TRUE, NA && FALSE, NA || FALSE)
for (key in list("a", "b", "z", 2, 7, NA_character_)) print(why(switch(key, a = , b = "ab", "other")))
for (level in factor(c("lo", "hi"))) print(level)
for (i in integer(0)) 1
i
for (i in 3:1) { if (i == 2) next; print(i) }
n <- 0
repeat { n <- n + 1; tryCatch(if (n > 3) break, error = identity) }
n
first_negative <- function(v) { for (x in v) try(if (x < 0) return(x)); NA }
first_negative(c(1, -2, -3))
tidy <- function() { on.exit(cat("one\n")); on.exit(cat("two\n"), add = TRUE); stop("failed") }
why(tidy())
quiet <- function() invisible(1)
quiet(); (quiet()); identity(quiet()); if (TRUE) quiet()
withVisible(quiet())$visible
depth <- function(n) if (n == 0) 0 else 1 + depth(n - 1)
depth(1500)
endless <- function() endless()
is.character(why(endless()))
local({ hidden <- 1 }); exists("hidden")
total <- 0L
why(for (i in 1:100000) total <- total + i)
sum_with <- function(`+`) { s <- 1; for (i in 1:4) s <- s + i; s }
sum_with(`*`); sum_with(`+`)
