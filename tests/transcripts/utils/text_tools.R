tools::toTitleCase(c("the quick brown fox of the world: a tale and an end", "using R in it's own way is not so hard",
    "all about us via x-ray or e.g. mRNA", "a tale: the end - of it", "HELLO The World", "i am a-b \"the\" (the cat)"))
glob2rx(c("*.csv", "a?b*"))
strcapture("(\\d+)(\\w)", c("12a", "x"), data.frame(n = integer(), s = character()))
URLencode("a b/é")
URLdecode("a%20b")
capture.output({
    pb <- txtProgressBar(0, 3, width = 9, style = 3)
    for (i in c(1, 1, 3, 2)) setTxtProgressBar(pb, i)
    close(pb)
})
