library(readr)
x <- suppressWarnings(read_csv(I("n,t\n1,08:30\nfive,1:15 pm\n3,"), col_types = "d?"))
x
x$t
problems(x)[1:4]
