"""Time series: the `ts` class, and the models fitted to it."""
