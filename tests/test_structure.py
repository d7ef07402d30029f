"""The rules of docs/architecture.md, and what an installed copy holds."""

import ast
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

from minir.runtime import packages

ROOT = Path(__file__).parent.parent
LAYERS = {"caching": 0, "values": 0, "syntax": 1, "formatting": 1, "runtime": 2, "compiler": 3}
OUTERMOST = 4


def imports_of(path):
    """The parts of minir that a module imports, other than for annotations."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    tree.body = [node for node in tree.body if "TYPE_CHECKING:" not in ast.unparse(node)[:20]]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom | ast.Import):
            names = (
                [node.module or ""]
                if isinstance(node, ast.ImportFrom)
                else [a.name for a in node.names]
            )
            yield from (name.split(".")[1] for name in names if name.startswith("minir."))


def test_imports_point_one_way():
    for path in (ROOT / "minir").rglob("*.py"):
        layer = LAYERS.get(path.relative_to(ROOT / "minir").parts[0], OUTERMOST)
        for imported in imports_of(path):
            assert imported != "builtins", path
            assert LAYERS.get(imported, OUTERMOST) <= layer, (path, imported)


def test_no_name_is_declared_twice_in_a_package():
    declared = Counter(
        (Path(path).parts[0], name)
        for path, (_, names) in packages.scan().items()
        for name in names
    )
    assert [key for key, count in declared.items() if count > 1] == []


def test_every_indexed_function_loads_and_has_a_valid_signature():
    for sources in packages.package_index().values():
        for name, source in sources.items():
            if source.may_be_function:
                names = getattr(source.read(None, name), "formal_names", ())
                assert len(set(names)) == len(names), name


def test_the_wheel_holds_every_file(tmp_path):
    source = tmp_path / "source"
    skipped = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info", "tests")
    shutil.copytree(ROOT, source, ignore=skipped)
    expected = {
        re.sub("^(?!minir/)", "minir/", path.relative_to(source).as_posix())
        for folder in ("minir", "builtins", "grammar")
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set()
