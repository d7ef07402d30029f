a <- as.Date("2020-01-31")

t <- as.POSIXct(c("2021-03-14 01:30:00", "2021-11-07 03:30:00", NA), tz = "America/New_York")
t
dput(t)
t + 3600
as.POSIXct("2021-03-14 02:30", tz = "America/New_York")
dput(as.POSIXlt(t))
dput(as.POSIXlt("2020-01-01 10:00"))
dput(strptime("2020-06-01 10:00", "%F %R", tz = "Europe/Paris"))
dput(strptime("2020-06-01 10:00 +0530", "%F %R %z", tz = "UTC"))
dput(as.POSIXlt(a))
dput(as.POSIXct(a))
dput(as.POSIXct("2020-01-01"))
dput(as.POSIXct(0))
as.POSIXct(a, tz = "Asia/Tokyo")
as.POSIXct(1e+09, origin = "1970-01-01", tz = "Europe/London")
as.Date(t)
as.Date(t + 22 * 3600)
as.Date(t + 22 * 3600, tz = "UTC")
as.POSIXct("2020-01-01T10:00:00")
as.POSIXct("2020-01-01T10:00:00Z", format = "%Y-%m-%dT%H:%M:%SZ")
as.POSIXct(c("2020-01-01 10:00", "2020-01-02"))
tryCatch(as.POSIXct("foo"), error = conditionMessage)
as.POSIXct(NA)
as.POSIXct("2020-01-01 24:00:00")
strptime("1/2/20 3:04 PM", "%m/%d/%y %I:%M %p")
strptime("2020-13-01", "%F")
as.POSIXct("2020-01-01", tz = "Foo/Bar")
as.POSIXct("2020-06-01", tz = "EST")
as.POSIXct(t, tz = "UTC")
as.POSIXct("1850-01-01", tz = "Europe/London")
dput(as.POSIXlt(as.POSIXct("2020-01-01", tz = "Asia/Tokyo"))$zone)
attr(as.POSIXlt(t, tz = "Europe/Dublin"), "tzone")
u <- as.POSIXct("2020-01-01 10:20:30.25", tz = "UTC")
u
format(u, "%OS3")
format(u, digits = 3)
as.character(u)
options(digits.secs = 3)
u
u + 0.1
options(digits.secs = NULL)
format(u + 0.05, "%OS1")
as.character(c(trunc(u, "days"), u))
round(u, "mins")
round(u, "days")
round(u, "months")
trunc(u, "years")
u - 60
u - t[1]
u > t
u > "2020-01-01"
c(u, t)
c(t, t[1])
range(t, na.rm = TRUE)
mean(t[1:2])
diff(t)
rev(t)
tryCatch(u + u, error = conditionMessage)
tryCatch(u * 2, error = conditionMessage)
seq(t[1], by = "day", length.out = 2)
seq(t[1], by = "DSTday", length.out = 2)
seq(u, by = "15 min", length.out = 2)
seq(t[1], t[2], "3 months")
seq(u, u + 10, length.out = 3)
cut(u + 0:3 * 2000, "hour")
cut(u + 0:3 * 50000, "day")
cut(t, "month")
cut(u + 0:3 * 400, "10 mins")
julian(u)
weekdays(u)
strftime(t, "%H", tz = "UTC")
strftime(t)
format(t, "%Z %z")
t[2] <- "2020-01-01"
t
t[0]
summary(t)
data.frame(t)
table(t)
ISOdatetime(2020, 1, 1, 1, 1, 1.5, "UTC")
ISOdate(2020, 2, 30)
unclass(u)
attr(u, "tzone") <- "Asia/Kolkata"
u
Sys.timezone()
class(Sys.time())
nchar(date())
"UTC" %in% OlsonNames()
print(u, tz = "UTC")
Sys.setenv(TZ = "Europe/Berlin")
as.POSIXct("2020-07-01 10:00")
attributes(as.POSIXlt(0))
Sys.setenv(TZ = "UTC")
l <- as.POSIXlt(c(a = "2020-01-31 10:00", b = "2021-05-05 00:00"))
l
length(l)
names(l)
l[2]
l[[1]]
l$hour
l$mday <- l$mday + 1L
l
as.Date(l)
l[, "mday"]
l[3]
is.na(l)
rev(l)
l[1] <- as.POSIXct("2000-01-01")
l
l + 1
class(l + 1)
max(l)
class(max(l))
c(l, l)
rep(l, 2)
as.numeric(l)
unlist(l[1])
sort(l)
data.frame(l)
diff(l)
l[1] < l[2]
lapply(l, class)
names(unclass(l))
mean(l)
tryCatch(l[["hour"]], error = conditionMessage)
summary(l)
as.character(l)
format(l, "%d")
