records <- list()
for (i in 1:3e5) records[[length(records) + 1]] <- list(id = i, score = i %% 17)
total <- 0
for (record in records) if (record$score > 3) total <- total + record$id
total
