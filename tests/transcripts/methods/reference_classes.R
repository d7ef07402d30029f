failure <- function(code) cat(tryCatch({code; "no error"}, error = conditionMessage), "\n")
Account <- setRefClass("Account", fields = list(balance = "numeric", log = "list"), methods = list(
  deposit = function(x) {
    balance <<- balance + x
    log[[length(log) + 1]] <<- x
    invisible(.self)
  },
  initialize = function(..., balance = 0) callSuper(..., balance = balance)
))
a <- Account$new()
same <- a
other <- a$copy()
same$deposit(5)$deposit(1)
c(a$balance, other$balance)
a
a$balance <- 2
a$field("balance"); a$field("balance", 9); a$balance
failure(a$balance <- "none")
failure(a$owner)
failure(a$owner <- 1)
failure(Account$new(owner = 1))

Savings <- setRefClass("Savings", contains = "Account", fields = list(rate = "numeric"), methods = list(
  deposit = function(x) { callSuper(x * (1 + rate)); cat("with interest\n") },
  show = function() cat("Savings of", balance, "\n")
))
Savings$methods(empty = function() { .self$balance <- 0; deposit(0) })
s <- Savings(rate = 0.5, balance = 10)
s$deposit(10)
s
print(s)
s$empty()
is(s, "Account"); class(s); Savings$className; Savings$fields()

Node <- setRefClass("Node", fields = c("value", "following"))
chain <- Node$new(value = 1, following = Node$new(value = 2, following = NULL))
chain$following$value <- 3
twin <- chain$copy()
twin$following$value <- 4
chain$following$value

Circle <- setRefClass("Circle", fields = list(r = "numeric", area = function(v) pi * r^2))
Circle$lock("r")
Circle$accessors("r")
disc <- Circle$new(r = 2)
disc$area; disc$getR()
failure(disc$r <- 3)
setGeneric("size", function(x) standardGeneric("size"))
setMethod("size", "Account", function(x) length(x$log))
size(s)
