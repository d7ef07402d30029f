set.seed(1)
log_posterior <- function(mu) sum(dnorm(women$height, mu, 4.5, log = TRUE)) + dnorm(mu, 60, 10, log = TRUE)
chain <- numeric(150000); state <- 60
for (i in seq_along(chain)) {
  proposal <- rnorm(1, state, 2)
  if (log(runif(1)) < log_posterior(proposal) - log_posterior(state)) state <- proposal
  chain[i] <- state
}
c(mean(chain), sd(chain))
