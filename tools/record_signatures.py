"""Records how GNU R shows the parameters of the named functions, for `args` and `formals`.

usage: record_signatures.py NAME...    adds to the names that are already recorded

GNU R is the `Rscript` that the environment variable RSCRIPT names.
"""

import os
import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).parent.parent / "builtins/base/language/signatures.tsv"
LIST_SIGNATURES = r"""
for (name in commandArgs(TRUE)) {
  shape <- args(name)
  if (is.null(shape)) next
  text <- paste(trimws(head(deparse(shape, 500L), -1)), collapse = " ")
  cat(sub("package:", "", find(name)[1]), "::", name, "\t", text, "\n", sep = "")
}"""


def main() -> None:
    recorded = [line.split("\t")[0].split("::", 1)[1] for line in TABLE.read_text().splitlines()]
    command = [os.environ["RSCRIPT"], "-", *sorted({*recorded, *sys.argv[1:]})]
    TABLE.write_text(subprocess.check_output(command, input=LIST_SIGNATURES, text=True))


if __name__ == "__main__":
    main()
