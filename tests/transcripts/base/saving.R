fails <- function(e) cat(tryCatch({ suppressWarnings(e); "no error" }, error = conditionMessage), "\n")
describe <- function(x) {
  for (name in setdiff(names(x), c("env", "lazy", "compiled", "linear"))) print(x[[name]])
  print(identical(x$env, x$env$self))
  fails(x$env$a <- 2)
  print(c(x$lazy(1), x$compiled(2), predict(x$linear, data.frame(speed = 10))))
}
# Written by GNU R: see tests/data/make_objects.R.
x <- readRDS(file.path(Sys.getenv("TEST_DATA"), "objects.rds"))
describe(x)
print(load(file.path(Sys.getenv("TEST_DATA"), "objects.RData")))
identical(plain, x[1:8])

f <- tempfile()
saveRDS(x, f)
describe(readRDS(f))
for (packing in list(FALSE, "bzip2", "xz")) for (ascii in c(FALSE, TRUE)) for (version in 2:3) {
  saveRDS(plain, f, ascii, version, packing)
  stopifnot(identical(readRDS(f), plain))
}

# The bytes are GNU R's own.
serialize(list(a = c(1.5, Inf), f = factor("u"), e = quote(g(x, k = x))), NULL)

fit <- glm(am ~ wt, binomial("probit"), mtcars)
save(fit, file = f)
rm(fit)
load(f, verbose = TRUE)
predict(fit, data.frame(wt = 3), type = "response")
fails(save(fit, absent, file = f))
fails(readRDS(f))
fails(load("none.RData"))
