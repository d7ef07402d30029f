attempt <- function(expr) {
  tryCatch(
    withCallingHandlers(print(expr), warning = function(w) {
      cat("warning: ", conditionMessage(w), "\n", sep = "")
      invokeRestart("muffleWarning")
    }),
    error = function(e) cat("error: ", conditionMessage(e), "\n", sep = "")
  )
}

as.hexmode(c(1, 255))
format(as.hexmode(10), width = 4, upper.case = TRUE)
as.octmode(c(8L, 1L))
as.hexmode("ff")
attempt(as.hexmode(1.5))
as.character(as.hexmode(c(1, 255)))
as.hexmode(12) & 6
!as.hexmode(1)
as.hexmode(1:20)[16]

as.roman(c(1, 4, 1990, 3999, 4000, 5000, 0))
as.integer(as.roman("xiv"))
as.roman(5)+as.roman(7)
format(as.roman(1:3))
as.roman(5)>4
attempt(as.roman("foo"))
paste(as.roman(3))
rep(as.roman(2), 2)

object.size(1:10+0L)
object.size(numeric(1000))
object.size(letters)
object.size(list(a = 1, b = "x"))
object.size(matrix(0, 10, 10))
object.size(iris)
object.size(mtcars)
format(object.size(numeric(1e5)), units = "Kb")
print(object.size(numeric(1e6)), units = "auto")
print(object.size(numeric(1e6)), units = "MB")
object.size(quote(f(a)))
object.size(NULL)
object.size(c("a", NA))

labels(c(a = 1, 2))
labels(matrix(1:4, 2))
labels(list(1))
getElement(list(ab = 1), "a")
isa(1, "numeric")
isa(1L, "numeric")
isa(matrix(1), "matrix")
isa(ordered(1), "factor")
isa(ordered(1), c("ordered", "factor"))
