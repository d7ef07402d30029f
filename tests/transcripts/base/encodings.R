x <- c(a = "Hello World", b = NA, c = "", d = "héllo wörld")

utf8ToInt("aé")
intToUtf8(c(97, 0, 233))
intToUtf8(c(97, NA), TRUE)
charToRaw("é")
rawToChar(as.raw(c(97, 233)))
iconv(x, "UTF-8", "ASCII")
iconv(x, "UTF-8", "ASCII", sub = "byte")
iconv("fa\xe7ile", "latin1", "UTF-8")
iconv("é", "UTF-8", "latin1")
iconv("é", "UTF-8", "ASCII", "?")
y <- "fa\xe7ile"
validUTF8(y)
Encoding(y) <- "latin1"
y
strtoi(c("10", "077", "0xff", "z", "", NA))
strtoi("101", 2)
strtoi("ff", 16L)
strtoi("08")
strtoi("z", 36)
" ​\001\177😀"
nchar("😀", "width")
format(c("日本", "a"), width = 5)
gettextf("%d a", 1L)
ngettext(2, "a", "b")
