increment <- function(x) x + 1
trace(increment)
increment(1)
untrace(increment)
trace("increment", quote(print(x)), exit = quote(cat("done\n")))
increment(2)
untrace("increment")
increment(3)
