"""Write the workbook that readxl_example() finds, and the one for the tests. It needs openpyxl."""

import datetime as dt

from openpyxl import Workbook

from minir.runtime import Interpreter, call
from minir.runtime.console import Console
from minir.values import as_strings, is_factor, names_of

examples = Workbook(write_only=True)
with Interpreter(Console(print, print)).active():
    for name in ("mtcars", "chickwts", "quakes"):
        frame, sheet = call("getExportedValue", "datasets", name), examples.create_sheet(name)
        sheet.append(names_of(frame))
        columns = [as_strings(c) if is_factor(c) else c.data.tolist() for c in frame.data]
        for row in zip(*columns, strict=True):
            sheet.append(row)
examples.save("builtins/readxl/files/extdata/datasets.xlsx")

visits = Workbook(write_only=True)
sheet = visits.create_sheet("visits")
for row in (
    [],
    [None, "id", "day", "seen", "note", None, "id", "mixed", "clock"],
    [None, 1, dt.date(2021, 3, 4), True, " ok ", 2.5, -99, 1.5, dt.time(10, 30)],
    [None, 2, dt.datetime(2021, 3, 9, 12), False, "n/a", None, 7, "two", dt.time(0, 5)],
    [None, 3, None, None, None, 4, 8, dt.date(2020, 1, 1), None],
):
    sheet.append(row)
visits.create_sheet("empty")
visits.save("tests/data/visits.xlsx")
