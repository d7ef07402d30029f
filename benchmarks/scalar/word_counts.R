counts <- new.env()
for (i in 1:5e5) {
  word <- paste0("w", i %% 1000L)
  counts[[word]] <- if (is.null(counts[[word]])) 1 else counts[[word]] + 1
}
counts$w7
