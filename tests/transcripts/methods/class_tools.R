setClass("Length", contains = "numeric", representation(unit = "character"))
x <- new("Length", 1:2, unit = "m")
S3Part(x, TRUE)
canCoerce(x, "character")
getGroupMembers("Summary")
setClassUnion("Key", c("numeric", "character"))
setIs("logical", "Key")
is(TRUE, "Key")
setClass("Store", contains = "environment")
setMethod("[[<-", "Store", function(x, i, j, ..., value) {
  inner <- as(x, "environment")
  inner[[i]] <- value
  x
})
store <- new("Store")
store[["a"]] <- 1
ls(store)
Base <- setRefClass("Base", fields = list(n = "numeric"), methods = list(
  show = function() cat("base\n"),
  add = function(k) { "Adds k."; n <<- n + k }
))
early <- Base$new(n = 1)
Base$methods(twice = function() 2 * n)
early$twice()
Base
Base$help("add")
