s <- "First one.  Second sentence here. Third\tone is longer than others.\n\nNew para?  Yes"
strwrap(s, 20)
strwrap(s, 25, indent = 2, exdent = 4, prefix = "|", initial = ">")
strwrap(c("a b", "", NA), 3, simplify = FALSE)
strwrap("a.\nb.\n c")
strwrap("verylongword x", 3)
strwrap(character())
strwrap("  a  ")
strwrap("a\n\n")
formatDL(c("a", "longer item name here and more"), c("x y z", "foo bar baz qux quux corge grault"),
    width = 45)
formatDL(c("a", "b"), c("x y z", "foo bar baz qux quux corge grault"), style = "list", width = 30)
