failure <- function(code) cat(tryCatch({code; "no error"}, error = conditionMessage), "\n")
Animal <- setClass("Animal", representation(name = "character", legs = "numeric"), prototype(legs = 4),
  validity = function(object) if (length(object@name) > 1) "one name only" else TRUE)
setClass("Dog", contains = "Animal", slots = c(tricks = "list", owner = "ANY"))
Animal
rex <- new("Dog", name = "Rex", tricks = list("sit"))
rex
getClass("Animal")
is(rex); is(rex, "Animal"); inherits(rex, "Animal"); isS4(rex); slotNames(rex); getSlots("Dog")
rex@legs <- 3
rex@tricks[[2]] <- "roll"
slot(rex, "owner") <- "Ann"
str(rex)
as(rex, "Animal")
as(rex, "Animal") <- Animal(name = "Max")
c(rex@name, rex@owner)
initialize(rex, legs = 2)@legs
identical(rex, rex); identical(rex, initialize(rex, legs = 1))
failure(new("Dog", name = c("a", "b")))
failure(new("Dog", nam = "a"))
failure(Animal(legs = "four"))
failure(rex@legs <- "four")
failure(rex@wings)
failure(rex$name)
failure(new("Cat"))
failure(list(a = 1)@a)

setClass("Shape", representation("VIRTUAL", id = "integer"))
failure(new("Shape"))
setClassUnion("MaybeNumber", c("numeric", "NULL"))
setClass("Reading", slots = c(value = "MaybeNumber"))
new("Reading")@value; new("Reading", value = 2L)@value; is(NULL, "MaybeNumber")

Length <- setClass("Length", contains = "numeric", slots = c(unit = "character"))
metres <- Length(c(1, 2.5), unit = "m")
metres * 2
metres@.Data; mean(metres); as(metres, "numeric")
setAs("Length", "character", function(from) paste0(from@.Data, from@unit))
as(metres, "character")
as(2.7, "integer"); as("3", "numeric")

setClass("Counter", slots = c(count = "numeric", label = "character"))
setMethod("initialize", "Counter", function(.Object, ..., start = 0) {
  .Object <- callNextMethod(.Object, ...)
  .Object@count <- start
  .Object
})
new("Counter", label = "a", start = 5)
setClass("Timer", contains = "Counter")
setMethod("initialize", "Timer", function(.Object, ...) {
  .Object <- callNextMethod()
  .Object@label <- "timer"
  .Object
})
new("Timer", start = 2)
setOldClass("survey")
setClass("Study", slots = c(data = "data.frame", design = "survey"))
new("Study", data = head(cars, 2), design = structure(1, class = "survey"))@data
