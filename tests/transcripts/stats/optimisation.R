why <- function(e) cat(conditionMessage(tryCatch(e, condition = identity)), "\n")
cost <- function(p, x) -sum(dlogis(x, p[1], exp(p[2]), log = TRUE))
for (method in c("Nelder-Mead", "BFGS", "CG", "L-BFGS-B")) {
  fit <- optim(c(centre = 15, scale = 1), cost, x = mtcars$mpg, method = method, hessian = TRUE)
  print(round(c(fit$par, fit$value, fit$counts, diag(fit$hessian)), 4))
}
set.seed(2)
optim(c(3, 3), function(p) sum((p - 1:2)^2), method = "SANN", control = list(maxit = 300))$par
optim(c(3, 3), function(p) sum((p - 1:2)^2), lower = 1.5, method = "L-BFGS-B")[c("par", "message")]
optimize(function(p) dbinom(3, 11, p), 0:1, maximum = TRUE)
nlm(cost, c(15, 1), x = mtcars$mpg)[c("minimum", "estimate", "iterations")]
round(nlminb(c(15, 1), cost, x = mtcars$mpg)$par, 4)
round(constrOptim(c(0, 0), function(p) sum((p - 2)^2), NULL, ui = -rbind(1:2), ci = -3)$par, 2)
integrate(dt, -Inf, 2, df = 4)
integrate(function(x) x^-0.3, 0, 2)
why(integrate(function(x) 1 / x, 0, 1))
why(optim(1:2, identity))
round(fft(c(2, 0, 1, 5)), 6)
round(convolve(1:3, 2:1, type = "open"), 6)

optimise(function(x) (x - 1)^2 + sin(x), c(-3, 3))
round(optimHess(c(a = 1, b = 2), function(p) p[1]^2 * p[2]^3), 4)
