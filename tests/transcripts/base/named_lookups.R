# Long names are hashed and grown in place, which no other copy may notice.
counts <- list()
for (i in 1:300) {
  counts[[paste0("k", i %% 200)]] <- i
  if (i == 100) earlier <- counts
}
earlier$new <- 0
length(counts)
tail(names(earlier), 2)
names(counts)[100:102]
for (key in c("k1", "k100", "k101", "k0", "new", "k101", "")) {
  cat(key, counts[[key]], earlier[[key]], match(key, names(earlier)), key %in% names(counts), "\n")
}

scores <- setNames(1:80, paste0("k", c(1:79, 3)))
for (turn in 1:6) found <- scores["k3"]
found
scores["absent"]
names(scores)[3] <- "renamed"
scores["k3"]
scores[c(-1, -3:-79)]

cat("unseen", file = nullfile())
