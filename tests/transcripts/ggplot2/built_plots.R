library(ggplot2)
bars <- ggplot(mtcars, aes(factor(cyl), fill = factor(gear))) + geom_bar(position = "dodge")
head(layer_data(bars), 4)
layer_data(bars)$x[1:2]
layer_data(ggplot(cars, aes(dist)) + geom_histogram(bins = 3))
layer_data(ggplot(PlantGrowth, aes(group, weight)) + geom_boxplot())
layer_data(ggplot(BOD, aes(Time, demand, label = demand)) + geom_text())$label
p <- ggplot(cars, aes(speed, dist)) + geom_point(aes(colour = dist)) + geom_point() +
  geom_smooth(method = "lm", formula = y ~ x, se = FALSE) + facet_wrap(~ speed > 15, scales = "free_y")
names(layer_data(p))
sapply(p$layers, function(layer) class(layer$geom)[1])
p$layers[[3]]$stat_params$se
class(p$facet)
unlist(p$facet$params$free)
(p + labs(x = "mph"))$labels
built <- ggplot_build(p)
built$layout$layout
panel <- built$layout$panel_params[[1]]
panel$x.range
panel$y$breaks
panel$x$get_labels()
layer_scales(p)$x$get_breaks()
aes(speed + 1)$x
layer_data(ggplot(cars, aes(y = dist)) + geom_boxplot())
str(layer_data(ggplot(BOD, aes(Time, demand)) + geom_line()))
str(layer_data(ggplot(BOD, aes(Time, demand)) + geom_point()))
layer_data(ggplot(BOD, aes(Time, demand, colour = Time > 3)) + geom_point())$group
