writeLines(formatUL(c("first", paste(rep("long", 20), collapse = " ")), offset = 2))
writeLines(formatOL(letters[1:4], type = "i"))
formatOL(c("x", "y"), type = "A", start = 3)
write.dcf(data.frame(a = 1:2, b = c("x", "y")))
flat <- unlist(as.relistable(list(a = 1, b = 2:3)))
relist(flat * 2)$b
trimws("\u00a0a\n", whitespace = "[\\h\\v]")
diff(.leap.seconds[1:3], units = "weeks")
dput(as.POSIXct("2020-01-01", tz = "UTC") + 1)
