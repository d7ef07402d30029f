report <- function(found) {
  cat(signif(found$par, 5), "|", found$iterations, found$evaluations, found$convergence,
      found$message, "\n")
}
waiting <- faithful$waiting / 10
normal <- function(p) length(waiting) * log(p[2]) + sum((waiting - p[1])^2) / (2 * p[2]^2)
valley <- function(x) 100 * (x[2] - x[1]^2)^2 + (1 - x[1])^2
slope <- function(x) c(-400 * x[1] * (x[2] - x[1]^2) - 2 * (1 - x[1]), 200 * (x[2] - x[1]^2))
bend <- function(x) matrix(c(1200 * x[1]^2 - 400 * x[2] + 2, -400 * x[1], -400 * x[1], 200), 2)

report(nlminb(c(6, 2), normal))
report(nlminb(c(6, 2), normal, scale = c(3, 0.5)))
report(nlminb(c(6, 2), normal, lower = c(0, 1.5), upper = c(6.5, 9)))
report(nlminb(c(-1.2, 1), valley, slope))
report(nlminb(c(2, 2), valley, control = list(iter.max = 3)))
report(nlminb(c(2, 2), valley, control = list(eval.max = 4)))
report(nlminb(c(2, 2), valley, control = list(abs.tol = 0.01)))
report(nlminb(5, function(x) (x - 2)^2, lower = 3))
report(nlminb(1, function(x) 1))
nlminb(1, function(x) abs(x - 2))$convergence
calls <- 0
found <- nlminb(c(a = -1.2, b = 1), valley, slope, function(x) { calls <<- calls + 1; bend(x) })
round(found$par, 6)
calls > 10
tryCatch(nlminb(c(2, 2), valley, slope, function(x) 1), error = conditionMessage)

fit <- nls(rate ~ top * conc / (half + conc), Puromycin, list(top = 200, half = 0.1),
           algorithm = "port", lower = c(0, 0.05))
names(fit)
names(fit$convInfo)
signif(suppressMessages(confint(fit)), 5)
signif(coef(update(fit, start = list(top = 170, half = 0.1), upper = c(180, 1))), 5)
