"""Making, checking and converting the objects of formal classes."""

from __future__ import annotations

from minir.runtime import Context, Promise, builtin, call, call_with
from minir.values import (
    DOTS,
    MISSING,
    NA,
    NO_DOTS,
    VECTOR_TYPES,
    Character,
    Closure,
    Definition,
    Dots,
    Double,
    Environment,
    Function,
    LazyDots,
    RError,
    S4Object,
    Symbol,
    Value,
    as_strings,
    attrs_of,
    box,
    class_of,
    current,
    get_attr,
    inherits,
    is_character,
    is_object,
    keep_attrs,
    make_call,
    set_attr,
    set_attrs,
)

from .classes import DATA, class_name
from .registry import BASIC_CLASSES, ClassDefinition, class_attribute, is_formal, registry

NULL_SLOT = Symbol("\x01NULL\x01")
"""How a slot holds NULL, which no attribute can."""

_INITIALIZING = make_call("initialize", Symbol("value"), DOTS)
_VALIDATING = make_call("validObject", Symbol(".Object"))


def _definition_of(instance: Value) -> ClassDefinition | None:
    return registry().classes.get(class_of(instance)[0])


def data_part(instance: Value) -> Value:
    """The basic value that an object extends, such as its vector of numbers."""
    definition = _definition_of(instance)
    if type(instance) is S4Object:
        raise RError(f'cannot get a data part from an object of class "{class_of(instance)[0]}"')
    if definition is None:
        return instance
    if isinstance(instance, Environment):
        return Environment(instance.parent, instance.vars)  # The same variables, with no class.
    dropped = dict.fromkeys([*definition.slots, ".S3Class"])
    return set_attrs(instance, dropped | {"class": get_attr(instance, ".S3Class")})


def _with_data(instance: Value, data: Value) -> Value:
    slots = getattr(_definition_of(instance), "slots", ())
    own = keep_attrs(instance, [*slots, "class"]) or {}
    informal = None if is_formal(data) else get_attr(data, "class")
    return set_attrs(data, {".S3Class": informal} | own)


@builtin("slot")
def slot(object: Value, name: str) -> Value:
    """One slot of an object, by a name that is computed."""
    if name == DATA:
        return data_part(object)
    value = get_attr(object, name)
    if value is None:
        if name == ".xData" and isinstance(object, Environment):
            return object
        raise RError(f'no slot of name "{name}" for this object of class "{class_of(object)[0]}"')
    return None if value is NULL_SLOT else value


@builtin("slot<-")
def set_slot(object: Value, name: str, check: bool = True, value: Value = None) -> Value:
    """Replace one slot of an object."""
    if check:
        owner = class_of(object)[0]
        wanted = registry().definition(owner).slots.get(name)
        if wanted is None:
            raise RError(f"‘{name}’ is not a slot in class “{owner}”")
        if not registry().is_instance(value, wanted):
            raise RError(
                f"assignment of an object of class “{class_of(value)[0]}” is not valid for "
                f'@‘{name}’ in an object of class “{owner}”; is(value, "{wanted}") is not TRUE'
            )
    if name == DATA:
        return _with_data(object, value)
    return set_attr(object, name, NULL_SLOT if value is None else value)


@builtin(".hasSlot")
def has_slot(object: Value, name: str) -> bool:
    """Whether an object has a slot of some name."""
    return name in attrs_of(object)


def default_value(name: str, enclosing: tuple[str, ...] = ()) -> Value:
    """What a slot or field of a class holds when nothing was given."""
    known = registry()
    definition = known.classes.get(name)
    if definition is not None and name not in enclosing:
        if definition.members and "NULL" not in definition.members:
            return default_value(definition.members[0], (*enclosing, name))
        if "envRefClass" in known.ancestors(name) or definition.virtual:
            return definition.prototype.get(DATA)
        return _prototype(definition, (*enclosing, name))
    if name in VECTOR_TYPES or name in ("numeric", "vector"):
        return VECTOR_TYPES.get(name, Double)([])
    if name in ("matrix", "array"):
        return call("matrix", NA, 0, 0) if name == "matrix" else call("array", NA)
    if name in ("data.frame", "factor"):
        return call(name)
    if name == "function":
        return Closure(Definition({}, None), current().global_env)
    if name == "environment":
        return Environment(current().global_env)
    if "oldClass" in known.ancestors(name):
        return S4Object({".S3Class": name})
    return {"name": Symbol("<UNDEFINED>"), "call": make_call("<undef>")}.get(name)


def _prototype(definition: ClassDefinition, enclosing: tuple[str, ...]) -> Value:
    given = definition.prototype
    slots = dict.fromkeys(definition.listed_first) | {
        name: given[name] if name in given else default_value(kind, enclosing)
        for name, kind in definition.slots.items()
    }
    data = slots.pop(DATA, MISSING)
    attrs = {name: NULL_SLOT if value is None else value for name, value in slots.items()}
    instance = S4Object(attrs | {"class": class_attribute(definition.name)})
    return instance if data is MISSING or data is None else _with_data(instance, data)


def run_initialize(instance: Value, dots: Dots, env: Environment) -> Value:
    """Call the `initialize` method of an object's class."""
    method = registry().method_for("initialize", instance) or "initialize"
    args = [Promise(Symbol("value"), env, instance), *dots.values]
    frame = Environment(env, {"...": dots, "value": instance})
    return call_with(method, args, ("", *dots.names), frame, _INITIALIZING)


@builtin("new")
def new(ctx: Context, Class: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Make an object of a formal class.

    Class: the name of the class.
    ...: the values of its slots, by name.

    Example:
        setClass("Point", slots = c(x = "numeric", y = "numeric"))
        new("Point", x = 1, y = 2)
    """
    name = class_name(Class)
    where = make_call("topenv", make_call("parent.frame"))
    definition = registry().definition(name, make_call("getClass", Symbol("Class"), where=where))
    if definition.virtual:
        raise RError(f'trying to generate an object from a virtual class ("{name}")')
    if name in BASIC_CLASSES:
        return dots.values[0].force() if dots else default_value(name)
    if "envRefClass" in registry().ancestors(name):
        return run_initialize(call(".newReference", name), dots, ctx.env)
    return run_initialize(_prototype(definition, (name,)), dots, ctx.env)


def _with_inherited(instance: Value, part: Value) -> Value:
    """An object with the slots or the data of an object of a class that it extends."""
    known, name, source = registry(), class_of(instance)[0], _definition_of(part)
    if (
        source
        and is_formal(part)
        and (source.name in known.ancestors(name) or known.is_instance(part, name))
    ):
        for shared in [key for key in source.slots if key in known.definition(name).slots]:
            instance = set_slot(instance, shared, False, slot(part, shared))
        return instance
    wanted = known.definition(name).slots.get(DATA)
    if wanted is None or not (known.is_instance(part, wanted) or _is_matrix_of(part, wanted)):
        raise RError(
            f"cannot use object of class “{class_of(part)[0]}” in new():  "
            f"class “{name}” does not extend that class"
        )
    return _with_data(instance, part)


def _is_matrix_of(value: Value, name: str) -> bool:
    return not is_object(value) and registry().is_instance(box(value).with_attrs(None), name)


def default_initialize(_Object: Value, dots: Dots = NO_DOTS) -> Value:
    if isinstance(_Object, Environment) and "envRefClass" in registry().lineage(
        class_of(_Object)[0]
    ):
        return call(".initializeReference", _Object, dots)
    instance, name = _Object, class_of(_Object)[0]
    slots = registry().definition(name).slots
    if unknown := [given for given in dots.names if given and given not in slots]:
        plural = "s" if len(unknown) > 1 else ""
        raise RError(
            f"invalid name{plural} for slot{plural} of class “{name}”: {', '.join(unknown)}"
        )
    for given, value in dots.items():
        if not given:
            instance = _with_inherited(instance, value)
    for given, value in dots.named().items():
        instance = set_slot(instance, given, False, value)
    if dots:
        call_with("validObject", [instance], shown=_VALIDATING)
    return instance


@builtin("initialize")
def initialize(ctx: Context, _Object: Value, dots: Dots = NO_DOTS) -> Value:
    """Set the slots of an object, as `new` does; a class may have its own method."""
    method = None if ctx.dispatch else registry().method_for("initialize", _Object)
    return default_initialize(_Object, dots) if method is None else call(method, _Object, dots)


def _faults(instance: Value, definition: ClassDefinition, complete: bool) -> list[str]:
    known, faults = registry(), []
    for name, wanted in definition.slots.items():
        value = slot(instance, name) if name != DATA else MISSING
        is_placeholder = type(value) is S4Object and not is_object(value)
        if value is MISSING or is_placeholder or (value is None and _has_no_default(wanted)):
            continue
        if not known.is_instance(value, wanted):
            faults.append(
                f'invalid object for slot "{name}" in class "{definition.name}": got class '
                f'"{class_of(value)[0]}", should be or extend class "{wanted}"'
            )
        elif complete and (inner := _definition_of(value)):
            lead = f"In slot ‘{name}’ of class “{inner.name}”: "
            faults += [lead + fault for fault in _faults(value, inner, True)]
    for name in reversed(known.lineage(definition.name)):
        validity = getattr(known.classes.get(name), "validity", None)
        if validity is not None and not faults:
            verdict = call(validity, instance)
            faults = as_strings(verdict) if is_character(verdict) else []
    return faults


def _has_no_default(name: str) -> bool:
    """Whether a slot of this class starts as NULL for want of anything better."""
    definition = registry().classes.get(name)
    if definition is None or definition.members is not None:
        return not registry().knows(name)
    is_recursive = name in definition.slots.values()
    return definition.virtual or is_recursive or "envRefClass" in registry().ancestors(name)


@builtin("validObject")
def valid_object(object: Value, test: bool = False, complete: bool = False) -> Value:
    """Check an object against its class's slots and validity functions."""
    definition = registry().definition(class_of(object)[0])
    faults = _faults(object, definition, complete)
    if faults and not test:
        lead = f"invalid class “{definition.name}” object: "
        numbered = [f"{at}: {fault}" for at, fault in enumerate(faults, 1)]
        raise RError("\n".join(lead + line for line in (numbered if len(faults) > 1 else faults)))

    return Character(faults) if faults else True


@builtin("setAs", visible=False)
def set_as(from_: str, to: str, def_: Function, replace: Function | None = None) -> None:
    """Say how `as` converts one class to another."""
    names = list(def_.formals())
    if len(names) != 1 and not set(names) <= {"from", "to", "strict"}:
        raise RError(
            "'as' method should have one argument, or match the arguments of coerce(): "
            f"got  ({', '.join(names)})"
        )
    registry().coercions[from_, to] = def_, replace


def _coercion(value: Value, target: str) -> tuple[Function, Function | None] | None:
    known = registry()
    sources = sorted(
        (distances := known.distances(tuple(class_of(value)))), key=distances.__getitem__
    )
    return next(
        (known.coercions[key] for s in sources if (key := (s, target)) in known.coercions), None
    )


@builtin("as")
def as_(object: Value, Class: Value, strict: bool = True) -> Value:
    """Convert an object to another class.

    Example:
        as(3.7, "integer")
    """
    known, target, source = registry(), class_name(Class), class_of(object)[0]
    if source == target:
        return object
    if coercion := _coercion(object, target):
        return call(coercion[0], object)
    definition = known.classes.get(target)
    if known.is_instance(object, target) and target != "vector":
        if not strict or not is_formal(object) or known.definition(target).virtual:
            if not inherits(object, "factor", "data.frame") or definition:
                return object
        elif definition is None:
            return data_part(object)
    if definition is not None and not definition.virtual:
        if known.is_instance(object, target) or source in known.ancestors(target):
            return _with_inherited(_prototype(definition, (target,)), object)
    elif target in BASIC_CLASSES and (convert := current().registered_method(f"as.{target}")):
        converted = call(convert, object)
        keeps_names = target in VECTOR_TYPES or target == "numeric"
        names = keep_attrs(object, ["names"]) if keeps_names else None
        return set_attrs(converted, names) if names else converted
    raise RError(f"no method or default for coercing “{source}” to “{target}”")


@builtin("canCoerce")
def can_coerce(object: Value, Class: Value) -> bool:
    """Whether `as` has a way to convert an object to a class."""
    target = class_name(Class)
    is_basic = target in BASIC_CLASSES and current().registered_method(f"as.{target}")
    return bool(is_basic or registry().is_instance(object, target) or _coercion(object, target))


@builtin("S3Part")
def s3_part(object: Value, strictS3: bool = False) -> Value:
    """The basic or S3 value that an object of a formal class extends."""
    return data_part(object)


@builtin("as<-")
def set_part(object: Value, Class: Value, value: Value) -> Value:
    """Replace the part of an object that comes from a class that it extends."""
    coercion = _coercion(object, class_name(Class))
    if coercion and coercion[1]:
        return call(coercion[1], object, value=value)
    return _with_inherited(object, as_(value, Class))


@builtin("getDataPart")
def get_data_part(object: Value) -> Value:
    """The basic value that an object of a formal class extends."""
    return data_part(object)
