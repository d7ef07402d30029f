h <- hashtab()
sethash(h, c(1, 2), "pair")
h[["a"]] <- 1
same <- h
same[[NULL]] <- 2
list(gethash(h, c(1, 2)), gethash(h, 1:2, "none"), h[[NULL]], numhash(h))
print(remhash(h, "a"))
length(h)
path <- tempfile()
saveRDS(h, path)
readRDS(path)[[c(1, 2)]]
total <- 0
maphash(h, function(key, value) total <<- total + length(key))
total
clrhash(h)
numhash(same)
