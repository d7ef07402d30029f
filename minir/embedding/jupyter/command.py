"""The `minir kernel` command."""

from __future__ import annotations

import argparse
import importlib.util
import json
import sys
import tempfile
from pathlib import Path


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("minir kernel", description="Add minir to Jupyter.")
    parser.add_argument("action", choices=["install"])
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--user", action="store_true", help="for this user (the default)")
    place.add_argument("--sys-prefix", action="store_true", help="for this Python environment")
    place.add_argument("--prefix", help="under this folder")
    given = parser.parse_args(arguments)
    if importlib.util.find_spec("ipykernel") is None:
        print("minir: the kernel needs ipykernel: pip install ipykernel", file=sys.stderr)
        return 2
    from jupyter_client.kernelspec import KernelSpecManager

    command = [sys.executable, "-m", f"{__package__}.kernel", "-f", "{connection_file}"]
    specification = {"argv": command, "display_name": "R (minir)", "language": "R"}
    prefix = sys.prefix if given.sys_prefix else given.prefix
    try:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary, "minir")
            folder.mkdir()
            (folder / "kernel.json").write_text(json.dumps(specification, indent=2))
            manager = KernelSpecManager()
            path = manager.install_kernel_spec(str(folder), "minir", not prefix, prefix=prefix)
    except OSError as fault:
        print(f"minir: cannot install the kernel: {fault}", file=sys.stderr)
        return 2
    print(f'Installed the kernel "R (minir)" in {path}')
    return 0
