x <- 1:3; kept <- list()
for (i in 1:3) { x[i] <- 0L; kept[[i]] <- x }
kept
grown <- c()
for (i in 1:12) { grown[length(grown) + 1] <- i^2; if (i == 10) snapshot <- grown }
grown; snapshot
m <- matrix(0, 2, 3, dimnames = list(NULL, c("a", "b", "c"))); m0 <- m
for (i in 1:2) { m[i, ] <- i * 1:3; m[i, "b"] <- NA }
m; m0
state <- list(counts = c(0, 0), inner = list(v = 1:2))
for (i in 1:2) { before <- state; part <- state$counts; state$counts[i] <- i; state$inner$v[i] <- 9L }
unlist(state); unlist(before); part
d <- data.frame(a = c(1, 2, 3)); d0 <- d
for (i in 1:3) d$a[i] <- d$a[i] * 2
d$a; d0$a
tryCatch(for (i in 1:4) d$a[i] <- 0, error = conditionMessage)
e <- new.env(); e$v <- c(0, 0)
for (i in 1:2) { old <- e$v; e$v[i] <- i }
e$v; old
stack <- c(1, 2, 3)
pop <- function() { stack[1] <<- stack[1] + 10; 1 }
for (i in 1:2) { stack[2] <- 0; print(stack[pop()]) }
y <- c(1, 2)
for (i in 1:2) { y[i] <- 5; whole <- y[]; y[i] <- 6 }
whole
mixed <- logical(3)
for (v in list(1L, 2.5, "z")) { mixed[1] <- v; print(mixed) }
`second<-` <- function(x, value) { x[2] <- value; x }
z <- c(a = 1, b = 2); second(names(z)) <- "B"; z
locked <- c(1, 2)
tryCatch(for (i in 1:2) { locked[i] <- 0; lockBinding("locked", globalenv()) }, error = conditionMessage)
tally <- c(a = 0); found <- list(a = 0)
for (key in c("b", "a", "c", "b")) {
  earlier <- tally
  tally[key] <- sum(tally[key], 1, na.rm = TRUE); tally[[key]] <- tally[[key]] * 2; found[[key]] <- key
}
tally; earlier; unlist(found)
v <- c(1, -2, 3, -4)
for (i in 1:2) { v[1] <- 9; old <- v; v[v < 0] <- 0; v[-1] <- v[-1] + 1:3; v[c(4, 1)] <- v[c(1, 4)] }
v; old
