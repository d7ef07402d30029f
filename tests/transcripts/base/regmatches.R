x <- c(a = "Hello World", b = NA, c = "", d = "héllo wörld")

regexpr("o", x)
gregexpr("l+", x[1:3])
regexpr("(?<a>l+)(o)", c("hello", "x", NA), perl = TRUE)
gregexpr("(l)", "hell", perl = TRUE)
regexec("(\\d+)-(\\d+)", c("1-22", "x"))
gregexpr("", "abc")
gregexpr("a*", "baa")
regexec("(l)", "héllo")
regexpr("l", "héllo", perl = TRUE)
tryCatch(regexpr(NA, "a"), error = conditionMessage)
gregexec("(a)(.)", "abac")
regmatches(x, regexpr("l+", x))
regmatches(x, gregexpr("l+", x))
regmatches(x, regexec("(l+)(z)?", x))
regmatches(x, gregexpr("l+", x), invert = TRUE)
regmatches(x, regexpr("l+", x), invert = NA)
y <- x[c(1, 3)]
regmatches(y, regexpr("l+", y)) <- "L"
y
regmatches(y, gregexpr("o", y)) <- list(c("1", "2"), character())
y
regmatches(y, gregexpr(" ", y), invert = TRUE) <- list(c("a", "b"), "c")
y
regmatches("abac", gregexec("(a)(.)", "abac"))
