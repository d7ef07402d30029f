show <- function(d) dput(d)
fails <- function(e) cat(tryCatch({ e; "no error" }, error = conditionMessage), "\n")
csv <- function(s, ...) show(read.csv(text = s, ...))
tab <- function(s, ...) show(read.table(text = s, ...))

# Types, and blank fields wherever they fall
csv("a,b,c,d\n,1.5,x,T\n2,,,\n3,1e3,z,F")
csv("a,b,c\n0x1A,Inf,3000000000\n1,NaN,1")
csv("a,b\n007,1+2i\n+8,3")
csv("a,b\n,\"\"\n ,NA\n1,x", colClasses = c("numeric", "character"))
csv("a,b\n-99,x\n1,none", na.strings = c("-99", "none"), stringsAsFactors = TRUE)
csv("a,b,c\n1,x,2021-03-04", colClasses = c(a = "factor", b = "NULL", c = "Date"))
csv("a,b,c\nu,x,z", as.is = 2)
csv("a\n12345678901234567890", numerals = "no.loss")
fails(read.csv(text = "a\nx", colClasses = "numeric"))

# Quotes and comments
csv('a,b\n"x\ny",2\n"a""b",3\nu"v,w"z,4')
csv('a,b\n 1, " x " \n2, y', strip.white = TRUE)
tab("a 'b c' \"d\\\"e\" it's # note\n# whole line\n1 2 3 4")

# Names
csv("a,a,1x,,b c\n1,2,3,4,5")
csv("a,b c\n1,2", check.names = FALSE)
tab("a b\nx 1 2\ny 3 4")
csv('"","a"\n"1",2\n"2",3\n"3",4', row.names = 1)
csv("a,b\n1,2,3", row.names = NULL)
csv("a,b")
fails(read.csv(text = "a,b\nx,1\nx,2", row.names = "a"))
fails(read.csv(text = ""))

# Which lines count
for (skip in 0:2) csv("p,q\na,b\n1,2\n3,4\n5,6", skip = skip, nrows = 2, header = skip < 2, colClasses = "character")
csv("a,b\n1,2\n\n3,4", blank.lines.skip = FALSE)
tab("1 2 3\n4", fill = TRUE)
fails(read.table(text = "1 2 3\n4"))
con <- textConnection(c("a,b", "1,2", "3,4"))
read.csv(con, nrows = 1)
read.csv(con, header = FALSE)
close(con)

# Byte order marks and line ends
f <- tempfile()
for (end in c("\n", "\r\n", "\r")) for (name in c("id", '"id"')) {
  writeBin(c(as.raw(c(0xef, 0xbb, 0xbf)), charToRaw(paste0(name, ",x", end, "1,a", end))), f)
  show(read.csv(f))
}
writeBin(as.raw(c(0x61, 0x0a, 0xe9, 0x0a)), f)
read.csv(f, fileEncoding = "latin1")

writeLines(c("12345", "6789"), f)
read.fwf(f, c(1, -1, 2, 3))
count.fields(textConnection(c("a b", "", "'c d'")))
show(type.convert(list(a = c("1", ""), b = c("x", "y")), as.is = FALSE))

scan(text = "1,,3\n4", sep = ",", quiet = TRUE)
scan(text = "a 'b c' NA", what = "", quiet = TRUE)
show(scan(text = "1 a 2\nb", what = list(n = 0L, s = ""), quiet = TRUE))
scan(text = "1 2 3 4", n = 3, quiet = TRUE)
fails(scan(text = "1 x"))
