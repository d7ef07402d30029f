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
# Far tails
print(qnorm(c(1e-12, 1e-20, 1e-300)), digits = 15)
dt(1e200, 2, log = TRUE); pt(-1e200, 1); qbeta(1e-300, 3, 40); qcauchy(-1e4, log.p = TRUE)
pgamma(1e200, 7, lower.tail = FALSE, log.p = TRUE); phyper(10, 5000, 5000, 4000, log.p = TRUE)
pt(6, 8, ncp = -2, lower.tail = FALSE) < 1e-6; qt(c(0.025, 0.5), 19, ncp = c(2.2, 0))
qtukey(0.025, 3, c(2, Inf))
# Limits
pexp(c(0, 1), Inf); qexp(0.3, Inf); qchisq(0.3, Inf); dnbinom(1, Inf, 0.5); dnbinom(1, Inf, mu = 2)
dweibull(0, 0.3, log = TRUE)
# Chances that fall exactly between two printed digits
pbinom(0:8, 8, 0.5); pbinom(3, 15, 0.5); pbinom(3, 9, 0.5, FALSE); pnbinom(4:5, 4, 0.5)
psignrank(11, 8); psignrank(1, 12)
phyper(0:3, 5, c(4, 40), 6); phyper(5e5, 1e6, 1e6, 1e6); qhyper(0.3, 1e6, 1e6, 1e6)
dmultinom(c(1, 2, 1), prob = c(1, 3, 1)); dmultinom(c(0, 3), prob = c(0.2, 0.8), log = TRUE)
psmirnov(c(0.2, 0.5), c(8, 11)); qsmirnov(0.9, c(8, 11)); psmirnov(0.3, c(80, 90), exact = FALSE)
ptukey(c(13, 30), 3, 147, lower.tail = FALSE) < 1e-14; dbinom(3, Inf, 0.5); qt(0.975, 0.002)
