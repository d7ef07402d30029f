sort(sqrt(1:20), decreasing = TRUE)
