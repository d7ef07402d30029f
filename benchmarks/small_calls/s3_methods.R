area <- function(shape) UseMethod("area")
area.square <- function(shape) shape$side^2
area.circle <- function(shape) pi * shape$radius^2
shapes <- lapply(1:1000, function(i) {
  if (i %% 2) structure(list(side = i), class = "square") else structure(list(radius = i), class = "circle")
})
total <- 0
for (turn in 1:600) for (shape in shapes) total <- total + area(shape)
total
