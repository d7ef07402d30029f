library(ggplot2)
options(digits = 5)
shown <- function(plot, columns, n = 6) head(layer_data(plot)[strsplit(columns, " ")[[1]]], n)
drives <- ggplot(mpg, aes(drv, fill = factor(cyl)))
weights <- ggplot(mtcars, aes(wt, mpg)) + geom_point()

shown(drives + geom_bar(), "ymin ymax count group fill")
shown(drives + geom_bar(position = "fill"), "ymin ymax")
shown(drives + geom_bar(position = position_dodge(preserve = "single")), "xmin xmax count")
shown(drives + geom_boxplot(aes(y = hwy)), "xmin xmax lower upper")
set.seed(1)
shown(ggplot(mpg, aes(cyl, hwy)) + geom_jitter(), "x y", 3)
runif(1)

shown(weights + aes(colour = hp, size = disp, alpha = qsec), "colour size alpha")
shown(weights + aes(colour = hp) + scale_colour_viridis_c(option = "A"), "colour")
shown(weights + aes(colour = hp) + scale_colour_gradient2(midpoint = 120), "colour")
shown(weights + aes(colour = ordered(cyl), shape = factor(gear)), "colour shape")
shown(weights + aes(colour = factor(cyl)) + scale_colour_brewer(palette = "Set1"), "colour")
shown(weights + aes(colour = factor(cyl)) + scale_colour_manual(values = c(`6` = "red")), "colour")
shown(weights + xlim(2.5, 3), "x y")
layer_scales(weights + scale_y_log10())$y$range$range
ggplot_build(weights + facet_wrap(~carb))$layout$layout[c("ROW", "COL")]
table(layer_data(weights + facet_grid(am ~ cyl))$PANEL)

aes(wt, log(mpg), color = "a", size = 2)
scatter <- function(data, across) ggplot(data, aes({{ across }} * 2, .data[["mpg"]])) + geom_point()
shown(scatter(mtcars, hp), "x y", 2)
get_labs(scatter(mtcars, hp))[c("x", "y")]
inherits(weights$layers[[1]]$geom, "GeomPoint")
nrow(weights@data)
