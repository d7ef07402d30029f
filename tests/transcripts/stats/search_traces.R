bowl <- function(x) sum((x - c(1, 2))^2 * c(1, 3)) + x[1] * x[2] / 2
valley <- function(x) 100 * (x[2] - x[1]^2)^2 + (1 - x[1])^2
failure <- function(expr) tryCatch(expr, condition = conditionMessage)

found <- optim(c(0, 0), bowl, control = list(trace = 1, maxit = 12))
found <- optim(c(0, 0), bowl, method = "BFGS", control = list(trace = 1, REPORT = 1, maxit = 3))
found <- optim(c(0, 0), bowl, method = "CG", control = list(trace = 1, maxit = 4))
found <- optim(1:9, function(x) sum((x - 3)^2 * 1:9), method = "CG",
               control = list(trace = 1, maxit = 2, type = 3))
for (level in 1:3) {
  found <- optim(c(-1.2, 1), valley, method = "L-BFGS-B",
                 control = list(trace = level, maxit = 2, REPORT = 1))
}
found <- optim(c(-1, 9), bowl, method = "L-BFGS-B", lower = 3, upper = 5, control = list(trace = 3))
failure(optim(c(0, 0), bowl, method = "BFGS", control = list(REPORT = 0)))
failure(nlm(bowl, c(0, 0), print.level = 3))
found <- nlminb(c(-1.2, 1), valley, control = list(trace = 1, iter.max = 6))
found$message

fit <- nls(mpg ~ a + b * exp(-c * wt), mtcars, list(a = 10, b = 50, c = 1.5), trace = TRUE,
           control = list(printEval = TRUE, tol = 0.01))
fit <- nls(rate ~ SSmicmen(conc, top, half), Puromycin, trace = TRUE, control = list(tol = 0.01))
fit <- nls(rate ~ top * conc / (half + conc), Puromycin, list(top = 190, half = 0.06),
           trace = TRUE, control = list(tol = 0.01))
path <- profile(fit, "half", alphamax = 0.5, delta.t = 0.5)
picture <- heatmap(as.matrix(swiss), verbose = TRUE)
