families <- list(
  norm = c(1, 2), lnorm = NULL, logis = NULL, cauchy = NULL, unif = c(0, 3), exp = 2,
  weibull = 2:3, gamma = c(2.5, 2), t = 5, chisq = 3, f = c(3, 7), beta = 3:4, binom = c(50, 0.3),
  pois = 3, geom = 0.2, nbinom = c(3, 0.4), hyper = c(10, 7, 8), signrank = 10, wilcox = c(4, 6)
)
for (name in names(families)) {
  at <- function(kind, x, ...) do.call(paste0(kind, name), c(list(x), families[[name]], list(...)))
  cat(name, at("d", c(-1, 1, 4, NA)), at("p", c(0.4, 4, Inf)), "\n")
  cat(at("p", 4, lower.tail = FALSE, log.p = TRUE), at("q", c(0, 0.01, 0.9, 1)), "\n")
}
pt(2, 10, ncp = 1); qchisq(0.9, 3, ncp = 2); pf(2, 3, 7, ncp = 4); dbeta(0.3, 2, 3, ncp = 1)
pt(-1e5, 100, log.p = TRUE); pchisq(5000, 3, lower.tail = FALSE, log.p = TRUE)
qnorm(-1e4, log.p = TRUE); ptukey(3.5, 3, 12); qtukey(0.95, 4, 20)
pnorm(c(a = 1, b = 2)); pbirthday(23); qbirthday(0.9, coincident = 3)
tryCatch(qnorm(2), warning = conditionMessage)
tryCatch(dbinom(0.5, 2, 0.5), warning = conditionMessage)
