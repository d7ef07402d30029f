library(lubridate, warn.conflicts = FALSE)
d <- ymd("2020-01-31")
d + months(0:2)
d %m+% months(1)
d + dhours(1)
c(years(1) - days(2), hms("1:02:03"))[2:1]
dseconds(c(5, 90, NA))
i <- d %--% ymd("2021-03-15")
i
c(i / months(1), i %/% years(1), i / ddays(1), time_length(i, "month"))
as.period(i)
ymd(20200601) %within% i
x <- ymd_hms("2024-03-09 12:00:00", tz = "America/New_York")
c(x + days(1), x + ddays(1))
with_tz(x, "Europe/London")
ceiling_date(x + 1, "15 mins")
c(floor_date(d, "week"), ceiling_date(d, "quarter"), round_date(d, "month"))
year(d) <- 2021
d
ymd_hms("2020-01-01T10:00:00+02:00")
ymd("2020", truncated = 2)
parse_date_time(c("2020-01-02", "03/24/2021"), c("ymd", "mdy"))
tibble::tibble(i, p = days(1:2), d = ddays(1))
int_overlaps(i, d %--% (d + years(1)))
