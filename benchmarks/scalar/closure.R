account <- function(balance) function(amount) { balance <<- balance * 1.0000001 + amount; balance }
deposit <- account(100)
for (day in 1:4e6) deposit(day %% 5 - 2)
deposit(0)
