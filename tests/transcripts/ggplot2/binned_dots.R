library(ggplot2)
dots <- layer_data(ggplot(mtcars, aes(mpg)) + geom_dotplot(method = "histodot"))
nrow(dots)
max(dots$count)
