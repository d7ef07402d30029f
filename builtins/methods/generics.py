"""Defining generic functions and their methods, and asking about them."""

from __future__ import annotations

from minir.runtime import Builtin, Context, builtin, find_function, message
from minir.runtime.packages import package_index
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Closure,
    Definition,
    Dots,
    Environment,
    Function,
    List,
    RError,
    Value,
    as_str,
    as_strings,
    current,
    get_attr,
    make_call,
    make_named,
    set_attrs,
    warn,
)

from ..base.columns import named_parts
from .classes import class_name
from .registry import (
    GLOBAL,
    GROUP_MEMBERS,
    GROUP_OF,
    Choice,
    Generic,
    Signature,
    class_attribute,
    registry,
)

_OPERATORS = ("Ops", "Arith", "Compare", "Logic")
_BUILT_IN_PARAMETERS = {
    **dict.fromkeys(_OPERATORS, ("e1", "e2")),
    "Math": ("x", "..."),
    "Math2": ("x", "digits"),
    "Summary": ("x", "...", "na.rm"),
    "Complex": ("z",),
    "c": ("x", "..."),
    "[": ("x", "i", "j", "...", "drop"),
    "[[": ("x", "i", "j", "..."),
    **dict.fromkeys(("[<-", "[[<-"), ("x", "i", "j", "...", "value")),
    "show": ("object",),
    "initialize": (".Object", "..."),
}
"""The parameters that methods see, where a built-in function does its own dispatch."""


def _without_dots(formals: dict[str, Value]) -> tuple[str, ...]:
    return tuple(name for name in formals if name != "...")


def _self_dispatching(name: str) -> Generic | None:
    """The table of a group, or of a built-in function that looks for formal methods itself."""
    function = current().registered_method(name)
    style = getattr(function, "dispatch", None)
    parameters = _BUILT_IN_PARAMETERS.get(name) or _BUILT_IN_PARAMETERS.get(style or "")
    if parameters is None and (function is None or style in (None, "generic")):
        return None
    formals = dict.fromkeys(parameters or (function.formals() if function else ()), MISSING)
    package = "methods" if name in ("show", "initialize") else "base"
    generic = Generic(name, formals, _without_dots(formals), package, function)
    return registry().generics.setdefault(name, generic)


def generic_named(f: Value) -> Generic | None:
    name = as_str(get_attr(f, "generic") or getattr(f, "name", f), "f")
    return registry().generics.get(name) or _self_dispatching(name)


def _calls_standard_generic(expr: Value) -> bool:
    if type(expr) is not Call:
        return False
    return expr.name == "standardGeneric" or any(map(_calls_standard_generic, expr.args))


def _package_of(function: Function | None, name: str) -> str:
    if not isinstance(function, Builtin):
        return GLOBAL
    return next((package for package, names in package_index().items() if name in names), GLOBAL)


_SIMPLE_FORMALS = {"plot": ("x", "y", "...")}


def _formals_of(function: Function, name: str) -> dict[str, Value]:
    """A built-in S3 generic shares its default's parameters here, but has only two in R."""
    formals = function.formals()
    if getattr(function, "dispatch", None) == "generic" and "..." in formals:
        return dict.fromkeys(_SIMPLE_FORMALS.get(name, (next(iter(formals)), "...")), MISSING)
    return formals


def _define(name: str, model: Function, existing: Function | None, env: Environment) -> Generic:
    formals = _formals_of(model, name)
    body, default, package = make_call("standardGeneric", name), model, _package_of(model, name)
    if type(model) is Closure and _calls_standard_generic(model.definition.body):
        body, default = model.definition.body, None
        if existing is not None and list(_formals_of(existing, name)) == list(formals):
            default, package = existing, _package_of(existing, name)
        elif existing is not None:
            message(f"Creating a new generic function for ‘{name}’ in the global environment")

    generic = Generic(name, formals, _without_dots(formals) or ("...",), package, default)
    if default is not None:
        generic.methods[()] = default
    home = Environment(model.env if type(model) is Closure else env, {".Generic": name})
    attrs = {
        "generic": Character([name], {"package": package}),
        "package": package,
        "class": class_attribute("standardGeneric", "methods"),
    }
    generic.function = Closure(Definition(formals, body), home).with_attrs(attrs)
    registry().generics[name] = generic
    current().global_env.set(name, generic.function)
    return generic


@builtin("setGeneric")
def set_generic(
    ctx: Context,
    name: str,
    def_: Function | None = None,
    group: Value = None,
    valueClass: Value = None,
    where: Value = None,
    package: Value = None,
    signature: Value = None,
    useAsDefault: Value = True,
) -> Value:
    """Define a generic function, whose methods `setMethod` gives.

    def: a function whose body calls `standardGeneric`; by default, the existing function.

    Example:
        setGeneric("area", function(shape, ...) standardGeneric("area"))
    """
    existing = find_function(ctx.env, name)
    if get_attr(existing, "generic") is not None:
        old = registry().generics.get(name)
        existing = old and old.default
    if not (
        isinstance(existing, Builtin)
        and (existing.primitive or not def_)
        and _self_dispatching(name)
    ):
        model = def_ or existing
        if model is None:
            raise RError(
                f"must supply a function skeleton for ‘{name}’, "
                "explicitly or via an existing function"
            )
        generic = _define(name, model, existing, ctx.env)
        generic.parameters = tuple(as_strings(signature)) or generic.parameters
        generic.value_classes = as_strings(valueClass)
        if isinstance(useAsDefault, Function):
            generic.default = generic.methods[()] = useAsDefault
        elif useAsDefault is False:
            generic.default = None
            generic.methods.clear()
    return name


@builtin("signature")
def signature_(dots: Dots = NO_DOTS) -> Value:
    """The classes of a method's arguments, by name or in order."""
    return Character([class_name(part) for part in dots.values], {"names": Character(dots.names)})


def _signature(generic: Generic, given: Value) -> Signature:
    parts = [(name, class_name(part)) for name, part in named_parts(given)]
    classes = {name: kind for name, kind in parts if name}
    if unknown := [name for name in classes if name not in generic.parameters]:
        raise RError(
            "there are named arguments in the method signature that are not in the signature "
            f"of the generic function ‘{generic.name}’: {', '.join(unknown)}"
        )
    if len(parts) > len(generic.parameters):
        raise RError(
            f"more elements in the method signature ({len(parts)}) than in the generic "
            f"signature ({len(generic.parameters)}) for function ‘{generic.name}’"
        )
    unnamed = (kind for name, kind in parts if not name)
    full = [classes.get(name) or next(unnamed, "ANY") for name in generic.parameters]
    while full and full[-1] == "ANY":
        full.pop()
    return tuple(full)


def describe_signature(generic: Generic, signature: Signature, equals: str = "=") -> str:
    pairs = zip(generic.parameters, generic.padded(signature), strict=False)
    return ", ".join(f'{name}{equals}"{kind}"' for name, kind in pairs)


def _conformed(generic: Generic, signature: Signature, method: Closure) -> Closure:
    """A method with the defaults of its generic, once its parameters are seen to fit."""
    formals = method.formals()
    omitted = [
        f'{name} = "{kind}"'
        for name, kind in zip(generic.parameters, signature, strict=False)
        if name not in formals and kind not in ("ANY", "missing")
    ]
    if omitted and generic.function is not None:
        raise RError(
            f"in method for ‘{generic.name}’ with signature "
            f"‘{describe_signature(generic, signature)}’: formal arguments ({', '.join(omitted)}) "
            "omitted in the method definition cannot be in the signature"
        )
    extra = [name for name in formals if name not in generic.formals]
    if extra and "..." not in generic.formals and generic.function is not None:
        raise RError(
            f"methods can add arguments to the generic ‘{generic.name}’ only if '...' is an "
            "argument to the generic"
        )
    merged = {
        name: generic.formals.get(name, MISSING) if default is MISSING else default
        for name, default in formals.items()
    }
    if not extra:
        merged = generic.formals | merged
    return Closure(Definition(merged, method.definition.body, method.definition.source), method.env)


def _labelled(generic: Generic, choice: Choice, target: Signature) -> Function:
    """A method that knows which generic and classes it is for."""
    defined, target = (
        make_named(Character(generic.padded(classes)), generic.parameters[: generic.width])
        for classes in (choice.defined, target)
    )
    attrs = {"target": target, "defined": defined, "generic": generic.name}
    return set_attrs(
        choice.method, attrs | {"class": class_attribute("MethodDefinition", "methods")}
    )


def _refuse_sealed(generic: Generic, classes: Signature) -> None:
    if classes in generic.sealed:
        pairs = zip(generic.parameters, classes, strict=False)
        shown = ", ".join(f'{parameter}="{kind}"' for parameter, kind in pairs)
        raise RError(
            f"the method for function ‘{generic.name}’ and signature {shown} is sealed and "
            "cannot be re-defined"
        )


@builtin("setMethod", visible=False)
def set_method(
    ctx: Context,
    f: Value,
    signature: Value = None,
    definition: Value = None,
    where: Value = None,
    valueClass: Value = None,
    sealed: bool = False,
) -> Value:
    """Give a generic function its method for some classes of arguments.

    f: the name of the generic.
    signature: the classes.
    definition: the method, with the generic's parameters.

    Example:
        setGeneric("describe", function(x) standardGeneric("describe"))
        setMethod("describe", "numeric", function(x) "a number")
        describe(1)
    """
    generic = generic_named(f)
    if generic is None:
        name = as_str(getattr(f, "name", f), "f")
        existing = find_function(ctx.env, name)
        if existing is None:
            raise RError(f"no existing definition for function ‘{name}’")
        generic = _define(name, existing, existing, ctx.env)
        if generic.package != GLOBAL and getattr(existing, "dispatch", None) is None:
            message(
                f"Creating a generic function for ‘{name}’ from package ‘{generic.package}’ "
                "in the global environment"
            )
    if not isinstance(definition, Function):
        raise RError("the definition of a method must be a function")
    classes = _signature(generic, signature)
    _refuse_sealed(generic, classes)
    if sealed:
        generic.sealed.add(classes)
    for kind in classes:
        if not registry().knows(kind):
            shown = ",".join(f'"{name}"' for name in classes)
            message(
                f"in method for ‘{generic.name}’ with signature ‘{shown}’: "
                f"no definition for class “{kind}”"
            )
    generic.width = max(generic.width, len(classes))
    if type(definition) is Closure:
        definition = _conformed(generic, classes, definition)
    generic.methods[classes] = _labelled(generic, Choice(definition, classes), classes)
    generic.chosen.clear()
    return generic.name


@builtin("setReplaceMethod", visible=False)
def set_replace_method(
    ctx: Context, f: str, signature: Value = None, definition: Value = None
) -> Value:
    """Give the replacement form of a generic, such as `name<-`, a method."""
    return set_method(ctx, f + "<-", signature, definition)


def _find(f: Value, signature: Value, inherited: bool) -> Function | None:
    generic = generic_named(f)
    if generic is None:
        return None
    classes = _signature(generic, signature)
    if classes in generic.methods:
        return _labelled(generic, Choice(generic.methods[classes], classes), classes)
    classes = classes[: generic.width]
    choice = inherited and registry().select(generic, tuple((c,) for c in generic.padded(classes)))
    if choice:
        return _labelled(generic, choice, classes)
    group = GROUP_OF.get(generic.name)
    return _find(group, signature, True) if inherited and group else None


@builtin("getMethod")
def get_method(
    f: Value, signature: Value = None, where: Value = None, optional: bool = False
) -> Value:
    """The method defined for exactly these classes."""
    method = _find(f, signature, False)
    if method is None and not optional:
        classes = ", ".join(as_strings(signature))
        raise RError(f"no method found for function '{as_str(f)}' and signature {classes}")
    return method


@builtin("selectMethod")
def select_method(f: Value, signature: Value = None, optional: bool = False) -> Value:
    """The method that a call with these classes would use."""
    method = _find(f, signature, True)
    if method is None and not optional:
        classes = ", ".join(as_strings(signature))
        raise RError(f"no method for ‘{as_str(f)}’ matches class “{classes}”")
    return method


@builtin("existsMethod")
def exists_method(f: Value, signature: Value = None, where: Value = None) -> bool:
    """Whether a method is defined for exactly these classes."""
    return _find(f, signature, False) is not None


@builtin("hasMethod")
def has_method(f: Value, signature: Value = None, where: Value = None) -> bool:
    """Whether a call with these classes would find a method, its own or inherited."""
    if signature is None:
        return bool(getattr(generic_named(f), "methods", None))
    return _find(f, signature, True) is not None


@builtin("removeMethod")
def remove_method(f: Value, signature: Value = None, where: Value = None) -> bool:
    """Forget one method of a generic function."""
    generic = generic_named(f)
    if generic is not None:
        _refuse_sealed(generic, _signature(generic, signature))
    if generic is None or generic.methods.pop(_signature(generic, signature), None) is None:
        classes = ", ".join(f'"{name}"' for name in as_strings(signature))
        warn(f"no method found for function ‘{as_str(f)}’ and signature {classes}")
        return False
    generic.chosen.clear()
    return True


@builtin("isGeneric")
def is_generic(f: str, where: Value = None) -> bool:
    """Whether a function is a formal generic."""
    return f in registry().generics or f in ("show", "initialize")


@builtin("getGeneric")
def get_generic(f: Value, mustFind: bool = False, where: Value = None) -> Value:
    """The generic function of some name."""
    generic = generic_named(f)
    if generic is None and mustFind:
        raise RError(f"no generic function found for ‘{as_str(f)}’")
    return generic and (generic.function or generic.default)


@builtin("removeGeneric")
def remove_generic(f: str, where: Value = None) -> bool:
    """Forget a generic function and its methods."""
    if registry().generics.pop(f, None) is None:
        warn(f"generic function ‘{f}’ not found for removal")
        return False
    if f in current().global_env.vars:
        del current().global_env.vars[f]
    return True


@builtin("getGroupMembers")
def get_group_members(group: str) -> Value:
    """The functions of a group such as "Arith"."""
    if group not in GROUP_MEMBERS:
        warn(f"‘{group}’ is not a group generic function (or not visible)")
    return Character(GROUP_MEMBERS.get(group, ()))


@builtin("removeMethods")
def remove_methods(f: str, where: Value = None, all: bool = False) -> bool:
    """Forget the methods of a generic, which becomes the ordinary function that it was."""
    generic = registry().generics.pop(f, None)
    if generic is None:
        message(f"‘{f}’ is not an S4 generic function; methods not removed")
    elif generic.function is not None:
        del current().global_env.vars[f]
        if type(generic.default) is Closure:
            current().global_env.set(f, generic.default)
    return generic is not None


@builtin("getGenerics")
def get_generics(where: Value = None, searchForm: bool = False) -> Value:
    """The names of the generic functions that have been defined, or given methods."""
    return Character(sorted(registry().generics))


@builtin("findMethod")
def find_method(f: Value, signature: Value = None, where: Value = None) -> Value:
    """A list of the environments that define a method for exactly these classes."""
    return List([current().global_env] if exists_method(f, signature) else [])


@builtin("hasMethods")
def has_methods(f: Value, where: Value = None, package: Value = None) -> bool:
    """Whether a generic function has any method."""
    return has_method(f)


@builtin(".formalGenericsFor")
def generics_for(class_: str) -> Value:
    """The generics that have a formal method for a class, as `methods` lists them."""
    known = registry()
    lineage = set(known.lineage(class_))
    names = [n for n, g in known.generics.items() if any(lineage & set(s) for s in g.methods)]
    if "oldClass" in lineage:
        names += ["coerce", "initialize", "show", "slotsFromS3"]
    return Character(names)
