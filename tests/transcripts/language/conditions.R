risky <- function() { warning("careful"); stop("broken") }
withCallingHandlers(
  tryCatch(risky(), error = function(e) print(e), finally = cat("finally\n")),
  warning = function(w) { print(w); invokeRestart("muffleWarning") }
)
order_of_events <- function() { on.exit(cat("exit\n")); log("a") }
tryCatch(withCallingHandlers(order_of_events(), error = function(e) cat("handler\n")), error = conditionCall)
tryCatch(stop("plain"), error = function(e) e)
tryCatch(stop("no call", call. = FALSE), error = function(e) e)
tryCatch(tryCatch(stop("a"), error = function(e) stop("b")), error = conditionMessage)
custom <- errorCondition("too big", class = "sizeError", size = 9)
tryCatch(stop(custom), sizeError = function(e) e$size, error = function(e) "general")
withRestarts(invokeRestart("skip", 1, 2), skip = function(a, b) a + b)
tryCatch(message("note ", 1), message = conditionMessage)
suppressWarnings(as.integer("x")); suppressMessages({ message("hidden"); 1 })
failed <- try(stop("oops"), silent = TRUE)
class(failed); cat(failed); geterrmessage()
signalCondition(simpleCondition("ignored"))
tryCatch(stopifnot("needs two" = 1 == 2), error = conditionMessage)
tryCatch(stopifnot(all.equal(1, 1.5)), error = conditionMessage)
tryCatch(stopifnot(1:2 > 1), error = conditionMessage)
old <- options(warn = 2)
tryCatch(sqrt(-1), error = conditionMessage)
options(old)
tryCatch(undefined_thing, error = function(e) print(e))
tryCatch(undefined_function(1), error = function(e) print(e))
as.character(simpleError("text"))
