"""R inside a Python program."""

import pandas as pd

from minir import Session

with Session() as r:
    r["d"] = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [2.1, 3.9, 6.2, 7.8, None]})
    result = r.run("fit <- lm(y ~ x, d); summary(fit); plot(y ~ x, d); abline(fit)")
    print(result.output)
    print("The slope is", round(r.eval("coef(fit)")["x"], 2))
    result.plots[0].save("fit.svg")
