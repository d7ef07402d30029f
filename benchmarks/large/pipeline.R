suppressMessages(library(dplyr))
set.seed(1); n <- 1e6
d <- data.frame(store = sample(5000, n, TRUE), sales = runif(n), units = sample(9, n, TRUE))
d |> filter(units > 1) |> group_by(store) |> summarise(mean = mean(sales), n = n()) |> arrange(desc(mean)) |> head(3)
