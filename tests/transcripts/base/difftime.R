a <- as.Date("2020-01-31")

b <- as.Date("2020-06-15")

s <- as.difftime(c(a = 30, b = 90), units = "mins")
s
format(s)
s * 2
2 * s
s/2
tryCatch(s/s, error = conditionMessage)
s + s
s + as.difftime(1, units = "hours")
s > 45
-s
tryCatch(s * s, error = conditionMessage)
tryCatch(1/s, error = conditionMessage)
tryCatch(s^2, error = conditionMessage)
tryCatch(sqrt(s), error = conditionMessage)
round(s/7, 1)
abs(s)
sum(s)
range(s)
mean(s)
median(s)
c(s, as.difftime(1, units = "days"))
units(s)
s[1]
s[0]
s[1] <- as.difftime(1, units = "hours")
s
rep(s, 2)
as.numeric(s, units = "hours")
as.difftime("01:30:00")
as.difftime("1:30", "%H:%M")
tryCatch(as.difftime(1), error = conditionMessage)
difftime("2020-01-02", "2020-01-01")
difftime(a, b, units = "w")
difftime(a, a)
tryCatch(difftime(a, b, units = "years"), error = conditionMessage)
data.frame(s)
summary(s)
as.character(s)
paste(s)
is.numeric(s)
diff(s)
sd(s)
tryCatch(s%%2, error = conditionMessage)
as.integer(s)
dput(s)
dput(difftime(b, a))
print(s/7, digits = 3)
tryCatch(cut(s, 2), error = conditionMessage)
tryCatch(cumsum(s), error = conditionMessage)
