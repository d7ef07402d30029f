tree <- function(e) if (is.call(e)) paste0("(", paste(sapply(as.list(e), tree), collapse = " "), ")") else deparse(e)
for (code in c("-2^2", "-1:3", "!a == b & c", "a <- b <- c", "a = b <- c", "1 -> a", "2^-1 * 3", "a %in% b:c * d",
  "~ a + b | c", "a ? b", "x$y[1][[2]](3)@z", "a::b(1)", "if (a) b else c + 1", "a * !b + c", "x |> f(1) |> g(y = _)",
  "x |> _$a[1]", "2 ** 3", "(a\n+ b)", "a +\n b", "{if (a) b\n else c}", "a[b[1]]", "`a b` + 'f'(1)", "for (i in x) y = 1"))
  cat(tree(str2lang(code)), "\n")
str(lapply(c("1e3L", "0x1F", "1e-2", ".5", "2i", "0x1p-1", "NA_integer_", "100000L"), str2lang))
c(r"(a\b)", R"--[a]"b]--", "\x41\101", "\u00e9\U{1F600}", 'it\'s')
length(parse(text = c("a; b", "# nothing", "", "c")))
for (code in c("a bcd", "a +", "f(1,\n2 345)", "x <- 'abc", "if (a) b\nelse c", "a < b < c", "x = 5 %", "x[1]]", "'\\q'",
  "function(a, a) 1", "x |> 1", "x |> f(_)", "x\n\ty z", "x <- “a”"))
  cat(tryCatch(parse(text = code), error = conditionMessage), "\n")
