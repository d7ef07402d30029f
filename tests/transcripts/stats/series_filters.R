# A wide prior makes the order of the filter's sums show in these digits.
airline <- arima(log(AirPassengers), c(0, 1, 1), c(0, 1, 1))
predict(airline, 3)
coef(arima(lh, c(1, 1, 1)))
predict(arima(WWWusage, c(2, 1, 2)), 2)
arima(lh, c(2, 0, 1), SSinit = "Rossignol2011")
ar.mle(LakeHuron, order.max = 3)
ar.mle(WWWusage, order.max = 5)$order
ar.yw(lh, order.max = 2)
ar.burg(lh, order.max = 2)
ar.ols(lh, order.max = 2)
round(acf2AR(ARMAacf(c(0.5, 0.2), lag.max = 2)), 6)

model <- makeARIMA(0.5, 0.3, numeric())
str(model)
gappy <- replace(lh[1:6] - 2, 3, NA)
KalmanLike(gappy, model)
KalmanRun(gappy, model)
KalmanSmooth(gappy, model)$smooth
KalmanForecast(2, attr(KalmanLike(gappy, model, update = TRUE), "mod"))
level <- StructTS(BJsales, "level")
level
signif(tsSmooth(StructTS(Nile, "level"))[1:3], 5)

weights <- kernel("daniell", 2)
c(is.tskernel(weights), df.kernel(weights), bandwidth.kernel(weights), weights[0:1])
kernapply(c(1, 4, 9, 16, 25, 36), weights)
spec.taper(1:8, 0.25)
spectrum(lh, plot = FALSE)$spec[1:3]
toeplitz2(1:4, 2, 3)
acf(lh, plot = FALSE)[1:2]
both <- ts.union(a = ts(1:3), b = ts(4:6, start = 2))
c(is.ts(both), is.mts(both), tsp(both), tsp(hasTsp(1:2)))
window(both, 1, 1) <- 0
both
