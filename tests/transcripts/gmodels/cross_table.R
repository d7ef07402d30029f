tell <- function(code) {
  say <- function(condition) cat(conditionMessage(condition), "\n")
  muffle <- function(condition) {
    say(condition)
    invokeRestart("muffleWarning")
  }
  tryCatch(withCallingHandlers(code, warning = muffle), error = say)
}

library(gmodels)
am <- mtcars$am
vs <- mtcars$vs
gear <- mtcars$gear
r <- CrossTable(mtcars$carb)
r
CrossTable(mtcars$carb, format = "SPSS")
CrossTable(iris$Species, max.width = 2, prop.t = FALSE)
CrossTable(iris$Species, prop.r = FALSE)
CrossTable(matrix(1:4, 2), prop.r = FALSE, prop.t = FALSE, prop.c = FALSE, prop.chisq = FALSE, digits = 8)
CrossTable(iris$Species, rev(iris$Species), prop.chisq = FALSE)
CrossTable(am, rep(1, 32))
tell(CrossTable(1:2, 1:3))
CrossTable(am, gear, format = "SPSS", resid = TRUE, sresid = TRUE, asresid = TRUE)
CrossTable(table(x = am, y = c("a long label here", "b")[vs + 1]), digits = 1, format = "SPSS")
CrossTable(am, format = "SPSS", prop.r = FALSE)
CrossTable(am, prop.r = FALSE, prop.t = FALSE)
