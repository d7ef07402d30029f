library(reshape2)
long <- melt(head(airquality, 2), id = c("Month", "Day"))
long
dcast(long, Month + Day ~ variable)
dcast(long, Month ~ variable, mean, na.rm = TRUE)
dcast(warpbreaks, wool ~ tension, sum, value.var = "breaks")
melt(round(cor(cars), 2))
