values <- list(c(1, 2.5, NA), c(a = 1L, b = 5L), c(a = 1L, b = 2L), 3:1, NA_character_, c("a\n", NA), numeric(), 1e5, 1 / 3,
  factor(c("u", "v")), matrix(1:4, 2, dimnames = list(c("a", "b"), NULL)), head(iris, 2), table(g = c(1, 2)), as.raw(1:2), 1 - 2i,
  list(a = NULL, `b c` = list()), expression(a = 1, b + c), y ~ x, alist(a = , b = 1), as.list(letters), 1:30 + 0.5)
for (value in values) dput(value)
deparse(c(a = 1L, b = 5L), control = NULL)
deparse(list(quote(a), 0.1), control = "all")
dput(function(x, y = 2, ...) {
  if (x) y else if (y) { x } else NULL
  for (i in x) while (TRUE) next
  switch(x, a = , b = if (y) 1 else 2)
  lapply(x, \(z) -z[[1]]$w)
})
call("*", quote(a + b), quote(-c))
call("-", 1, quote(a - b))
call("+", quote(if (a) b), 1)
as.call(list(quote(function(x) x), 1))
quote(`my var` %in% a:b / c %% 2)
long <- str2lang(paste("y ~", paste0("predictor", 1:12, collapse = " + ")))
deparse(long); deparse(long, nlines = 1); deparse1(long); deparse(long, width.cutoff = 20)
scores <- c(ann = 1.5)
dump("scores", "")
path <- tempfile()
dput(head(cars), path)
identical(dget(path), head(cars))
