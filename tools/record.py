"""Records what GNU R prints for each given script, in the `.out` file beside it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "tests" / "data"

environment = os.environ | {"LC_ALL": "en_US.UTF-8", "TZ": "UTC", "TEST_DATA": str(DATA)}
for script in (Path(argument).resolve() for argument in sys.argv[1:]):
    with tempfile.TemporaryDirectory() as scratch:
        command = [os.environ.get("RSCRIPT", "Rscript"), str(script)]
        done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True)
    if done.returncode:
        sys.exit(f"{script.name} fails in GNU R:\n{done.stderr.decode()}")
    script.with_suffix(".out").write_bytes(done.stdout)
