"""Namespaces, and the operators `::` and `:::`."""

from __future__ import annotations

from minir.runtime import Context, Promise, builtin, catching_errors, message
from minir.runtime.packages import DEFAULT_PACKAGES, package_index
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Environment,
    Function,
    RError,
    Symbol,
    Value,
    as_str,
    current,
    make_call,
    make_named,
)

from .package_sources import declared, description_of, is_built_in, not_found, package_folder


class Namespace(Environment):
    """A package's own variables. `exports` are those that users see, its data sets included."""

    def __init__(self, name: str, parent: Environment) -> None:
        super().__init__(parent)
        self.name, self.label = name, f"namespace:{name}"
        self.exports: dict[str, Value] = {}
        self.depends: list[str] = []
        self.folder = ""


class Namespaces:
    def __init__(self) -> None:
        self.loaded: dict[str, Namespace] = {}


def _built_in(name: str) -> Namespace:
    interpreter = current()
    space = Namespace(name, interpreter.global_env if name == "base" else namespace("base"))
    if name == "base":
        space.vars = space.exports = interpreter.base_env.vars
        return space
    for origin, names in declared(name, "REEXPORTS", {}).items():
        space.vars.update({shared: package_index()[origin][shared] for shared in names})
    space.vars.update(package_index()[name])
    space.exports = dict(space.vars)
    space.depends = list(declared(name, "DEPENDS"))
    return space


def namespace(name: str, libraries: Value = None) -> Namespace:
    """A package's namespace, loaded if it was not."""
    loaded = current().state(Namespaces).loaded
    if name in loaded:
        return loaded[name]
    if is_built_in(name):
        current().note_loaded(name)
        space = loaded[name] = _built_in(name)
        return space
    folder = package_folder(name, libraries)
    if folder is None:
        raise not_found(name, make_call("loadNamespace", Symbol("x")))
    from .package_loading import load_package

    space = loaded[name] = Namespace(name, Environment(namespace("base")))
    try:
        load_package(space, folder)
    except BaseException:
        del loaded[name]
        raise
    return space


def stored_namespace(name: str) -> Environment:
    """The namespace that a saved file names. Loading a package runs its code, so only a built-in
    one is loaded for this; GNU R too falls back on the global environment."""
    is_ready = is_built_in(name) or name in current().state(Namespaces).loaded
    return namespace(name) if is_ready else current().global_env


def _as_namespace(ns: Value) -> Namespace:
    if isinstance(ns, Namespace):
        return ns
    if isinstance(ns, Environment):
        raise RError("not a namespace")
    return namespace(as_str(ns, "namespace"))


@builtin("getExportedValue")
def exported_value(ns: Value, name: str) -> Value:
    """The value of `ns::name`."""
    space = _as_namespace(ns)
    if name not in space.exports:
        raise RError(f"'{name}' is not an exported object from 'namespace:{space.name}'", None)
    return Environment(None, space.exports).get(name)


@builtin("::", primitive=True)
def double_colon(pkg: Promise, name: Promise) -> Value:
    """An object of a package, whether or not the package is attached.

    Example:
        stats::median(1:5)
    """
    return exported_value(as_str(pkg.expr, "namespace"), as_str(name.expr, "name"))


@builtin(":::", primitive=True)
def triple_colon(pkg: Promise, name: Promise) -> Value:
    """An object of a package, even one that it does not export."""
    return internal_value(as_str(name.expr, "name"), as_str(pkg.expr, "namespace"))


def internal_value(name: str, ns: Value) -> Value:
    space = _as_namespace(ns)
    if name not in space.vars:
        raise RError(f"object '{name}' not found", current().frame_call())
    return space.get(name)


@builtin("getNamespace", "asNamespace")
def get_namespace(ns: Value, base_OK: bool = True) -> Value:
    """A package's namespace."""
    return _as_namespace(ns)


@builtin("loadNamespace")
def load_namespace(package: str, lib_loc: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Load a package without attaching it."""
    return namespace(package, lib_loc)


@builtin("requireNamespace", visible=None)
def require_namespace(package: str, dots: Dots = NO_DOTS, quietly: bool = False) -> bool:
    """Load a package without attaching it, and say whether that worked."""
    if not quietly and not is_namespace_loaded(package):
        message(f"Loading required namespace: {package}")
    try:
        with catching_errors():
            namespace(package, dots.get("lib.loc"))
    except RError as error:
        if not quietly:
            current().console.write_error(f"Failed with error:  ‘{error.message}’\n")
        return False
    finally:
        current().visible = False
    return True


def _loaded_names() -> list[str]:
    return list(dict.fromkeys([*current().state(Namespaces).loaded, *DEFAULT_PACKAGES]))


@builtin("loadedNamespaces")
def loaded_namespaces() -> Value:
    """The names of the packages that are loaded."""
    return Character(_loaded_names())


@builtin("isNamespaceLoaded")
def is_namespace_loaded(name: str) -> bool:
    """Whether a package is loaded."""
    return name in _loaded_names()


@builtin("isNamespace")
def is_namespace(ns: Value) -> bool:
    """Whether a value is a namespace."""
    return isinstance(ns, Namespace)


@builtin("getNamespaceName")
def namespace_name(ns: Value) -> Value:
    """The name of a namespace's package."""
    name = _as_namespace(ns).name
    return name if name == "base" else make_named(Character([name]), ["name"])


@builtin("getNamespaceVersion")
def namespace_version(ns: Value) -> Value:
    """The version of a namespace's package."""
    version = description_of(_as_namespace(ns).name)["Version"]
    return make_named(Character([version]), ["version"])


@builtin("getNamespaceExports")
def namespace_exports(ns: Value) -> Value:
    """The names that a package exports."""
    exports = _as_namespace(ns).exports
    return Character([name for name in exports if getattr(exports[name], "may_be_function", True)])


@builtin("registerS3method", ".S3method", visible=False)
def register_method(
    ctx: Context, genname: str, class_: str, method: Value, envir: Environment | None = None
) -> None:
    """Make a function an S3 method, whatever its name and wherever it is."""
    if not isinstance(method, Function):
        method = (envir or ctx.env).find(as_str(method), None)
    if not isinstance(method, Function):
        raise RError("bad method")
    current().register_method(f"{genname}.{class_}", method)
