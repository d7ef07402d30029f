sum(sapply(1:1e6, function(i) if (i %% 3 == 0) i^2 else sqrt(i)))
