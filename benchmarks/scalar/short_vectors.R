position <- c(1, 0); velocity <- c(0, 1)
for (step in 1:2e6) {
  velocity <- velocity - 0.001 * position / sum(position^2)^1.5
  position <- position + 0.001 * velocity
}
round(position, 4)
