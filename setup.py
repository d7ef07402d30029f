"""Lists the packages, since `builtins/` and `grammar/` install under `minir`."""

from setuptools import find_packages, setup

setup(
    packages=[
        *find_packages(include=["minir", "minir.*"]),
        "minir.grammar",
        "minir.builtins",
        *(f"minir.builtins.{name}" for name in find_packages("builtins")),
    ],
    package_dir={"minir": "minir", "minir.grammar": "grammar", "minir.builtins": "builtins"},
)
