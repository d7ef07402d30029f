new_stack <- function() {
  items <- list(); size <- 0
  list(push = function(x) { size <<- size + 1; items[[size]] <<- x },
       pop = function() { x <- items[[size]]; size <<- size - 1; x },
       size = function() size)
}
stack <- new_stack()
for (i in 1:5e5) stack$push(i)
total <- 0
while (stack$size() > 0) total <- total + stack$pop()
total
