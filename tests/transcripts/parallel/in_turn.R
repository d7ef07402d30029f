library(parallel)
unlist(mclapply(1:3, function(x) x^2, mc.cores = 1))
mcmapply(function(a, b) a + b, 1:2, 3:4, mc.cores = 1)
cl <- makeCluster(2)
cl
power <- 3
clusterExport(cl, "power")
parSapply(cl, 1:3, function(x) x^power)
clusterEvalQ(cl, power + 1)
stopCluster(cl)
compiler::cmpfun(function(x) x + 1)(1)
