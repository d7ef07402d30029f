library(gmodels)
am <- mtcars$am; vs <- mtcars$vs; gear <- mtcars$gear
suppressWarnings(CrossTable(am, gear, expected = TRUE, fisher = TRUE))
suppressWarnings(CrossTable(am, gear, chisq = TRUE, format = "SPSS", resid = TRUE, sresid = TRUE, asresid = TRUE))
r <- CrossTable(am, vs, chisq = TRUE, fisher = TRUE, mcnemar = TRUE, digits = 1, prop.r = FALSE, dnn = c("a long name here", "v")); names(r); r$t
CrossTable(table(x = am, y = c("a long label here", "b")[vs + 1]), fisher = TRUE, digits = 1, prop.c = FALSE, format = "SPSS")
CrossTable(am, vs, mcnemar = TRUE, prop.chisq = FALSE)
CrossTable(am, gear, fisher = TRUE, prop.t = FALSE)
