"""Objects of reference classes: environments whose fields have classes, with methods."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from minir.runtime import (
    Builtin,
    Context,
    Frame,
    Promise,
    builtin,
    call,
    call_with,
    invisible,
    visible,
    write_lines,
)
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    ActiveBinding,
    Binding,
    Call,
    Closure,
    Dots,
    Environment,
    Function,
    LazyDots,
    RError,
    S4Object,
    Symbol,
    Value,
    as_str,
    class_of,
    get_attr,
    make_call,
    unsupported,
)
from minir.values.environments import GuardedVars

from .classes import generator_for, get_class
from .instances import default_value
from .registry import ClassDefinition, class_attribute, registry


@dataclass
class ReferenceClass(ClassDefinition):
    fields: dict[str, Value] = field(default_factory=dict)
    """Each field's class, or the function that computes it; inherited fields too."""
    methods: dict[str, Closure] = field(default_factory=dict)
    locked: set[str] = field(default_factory=set)
    home: Environment | None = None

    def family(self) -> list[ReferenceClass]:
        """This class and the reference classes that it extends, nearest first."""
        definitions = map(registry().classes.get, registry().lineage(self.name))
        return [definition for definition in definitions if isinstance(definition, ReferenceClass)]


def reference_class(name: str) -> ReferenceClass:
    definition = registry().definition(name)
    if not isinstance(definition, ReferenceClass):
        raise RError(f"class “{name}” is defined but is not a reference class")
    return definition


def _class_of(instance: Environment) -> ReferenceClass:
    return reference_class(class_of(instance)[0])


class _Fields(GuardedVars):
    """The variables of an object, which check what is assigned to them."""

    def __init__(self, variables: dict[str, Value], definition: ReferenceClass) -> None:
        super().__init__(variables)
        self.classes = definition.fields
        self.set_once = {name for member in definition.family() for name in member.locked}
        self.written: set[str] = set()

    def __setitem__(self, name: str, value: Value) -> None:
        wanted = self.classes.get(name)
        if type(wanted) is str and wanted != "ANY" and not registry().is_instance(value, wanted):
            raise RError(
                f"invalid assignment for reference class field ‘{name}’, should be from class "
                f"“{wanted}” or a subclass (was class “{class_of(value)[0]}”)",
                None,
            )
        if name in self.set_once:
            if name in self.written:
                raise RError(
                    f"invalid replacement: reference class field ‘{name}’ is read-only", None
                )
            self.written.add(name)
        super().__setitem__(name, value)


def _method(instance: Environment, name: str, family: list[ReferenceClass]) -> Function | None:
    """The nearest method of a name, bound to an object."""
    for owner in family:
        if name in owner.methods:
            attrs = {"name": name, "refClassName": owner.name}
            attrs |= {"class": class_attribute("refMethodDef", "methods")}
            return Closure(owner.methods[name].definition, instance).with_attrs(attrs)
    standard = STANDARD_METHODS.get(name)
    return standard and Builtin(standard(instance), name, visible=None)


class _LazyMethod(Binding):
    """A method, which is bound to its object when first used."""

    def read(self, env: Environment, name: str) -> Value:
        instance = env.vars[".self"]
        method = env.vars[name] = _method(instance, name, _class_of(instance).family())
        return method


_LAZY_METHOD = _LazyMethod()


def _initial_value(name: str, kind: Value, instance: Environment, owner: str) -> Value:
    if type(kind) is Closure:
        return ActiveBinding(Closure(kind.definition, instance))
    defined = [
        key for key in registry().classes if key == owner or key not in registry().ancestors(owner)
    ]
    inner = registry().classes.get(kind)
    # Only a class defined earlier, so that classes which hold each other do not recurse.
    is_earlier = kind in defined[: defined.index(owner)]
    if isinstance(inner, ReferenceClass) and is_earlier and not inner.virtual:
        return blank_object(kind)
    value = default_value(kind)
    if value is None and kind != "NULL" and not getattr(registry().classes.get(kind), "members", 0):
        attrs = {"field": name, "className": kind}
        return S4Object(attrs | {"class": class_attribute("uninitializedField", "methods")})
    return None if type(value) is S4Object and get_attr(value, "class") is None else value


@builtin(".newReference")
def blank_object(name: str) -> Environment:
    """An object of a reference class, before it is initialized."""
    definition = reference_class(name)
    names = [*STANDARD_METHODS, *(key for owner in definition.family() for key in owner.methods)]
    methods = Environment(definition.home, dict.fromkeys(names, _LAZY_METHOD))
    instance = methods.vars[".self"] = Environment(methods)
    values = {
        key: _initial_value(key, kind, instance, name) for key, kind in definition.fields.items()
    }
    instance.vars = _Fields(values, definition)
    return instance.with_attrs({"class": class_attribute(name)})


@builtin(".initializeReference")
def initialize_object(_Object: Environment, dots: Dots = NO_DOTS) -> Value:
    """Run the `initialize` method of an object of a reference class."""
    method = _method(_Object, "initialize", _class_of(_Object).family())
    shown = make_call("$", Symbol(".Object"), Symbol("initialize"))
    call_with(
        method or _member(_Object, "initFields"), dots.values, dots.names, shown=Call(shown, [DOTS])
    )
    return _Object


def _member(instance: Environment, name: str) -> Value:
    if name in instance.vars:
        return instance.get(name)
    if instance.parent is None or name not in instance.parent.vars:
        if added_later := _method(instance, name, _class_of(instance).family()):
            return added_later
        raise RError(
            f"‘{name}’ is not a valid field or method name for reference class "
            f"“{class_of(instance)[0]}”"
        )
    return instance.parent.get(name)


def _set_field(instance: Environment, name: str, value: Value) -> None:
    if name not in instance.vars:
        raise RError(f"‘{name}’ is not a field in class “{class_of(instance)[0]}”")
    instance.set(name, value)


@builtin("$.envRefClass")
def member(x: Environment, name: Promise) -> Value:
    """A field or method of an object of a reference class."""
    return _member(x, as_str(name.expr))


@builtin("$<-.envRefClass")
def assign_field(x: Environment, name: Promise, value: Value) -> Value:
    """Change a field of an object of a reference class."""
    _set_field(x, as_str(name.expr), value)
    return x


def _stored_fields(instance: Environment) -> dict[str, Value]:
    fields = _class_of(instance).fields
    return {name: instance.get(name) for name, kind in fields.items() if type(kind) is str}


def _is_reference(value: Value) -> bool:
    return isinstance(value, Environment) and registry().is_instance(value, "envRefClass")


def _init_fields(instance: Environment) -> Callable[..., Value]:
    def init_fields(dots: Dots = NO_DOTS) -> Value:
        for name, value in dots.items():
            if not name and not _is_reference(value):
                raise RError(
                    "unnamed arguments to $new() must be objects from the class or from a "
                    f"reference superclass; got an object of class “{class_of(value)[0]}”"
                )
            for key, part in ({name: value} if name else _stored_fields(value)).items():
                _set_field(instance, key, part)
        return invisible(instance)

    return init_fields


def _call_super(instance: Environment) -> Callable[..., Value]:
    def call_super(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
        frames = (env for env in ctx.env.chain() if isinstance(env, Frame))
        caller = next((f.function for f in frames if get_attr(f.function, "refClassName")), None)
        if caller is None:
            raise RError(
                "direct calls to callSuper() are invalid: should only be called from another method"
            )
        name = get_attr(caller, "name")
        family = _class_of(instance).family()
        above = family[
            [owner.name for owner in family].index(get_attr(caller, "refClassName")) + 1 :
        ]
        method = _method(instance, name, above)
        if name == "initialize":
            method = method or _member(instance, "initFields")
        if method is None:
            return invisible(None)
        return call_with(method, dots.values, dots.names, ctx.env, ctx.call)

    return call_super


def _copy(instance: Environment) -> Callable[..., Value]:
    def copy(shallow: bool = False) -> Value:
        twin = blank_object(class_of(instance)[0])
        for name, value in _stored_fields(instance).items():
            if not shallow and _is_reference(value):
                value = call(_member(value, "copy"))
            dict.__setitem__(twin.vars, name, value)
        return visible(twin)

    return copy


def _field(instance: Environment) -> Callable[..., Value]:
    def field(name: str, value: Value = MISSING) -> Value:
        if name not in instance.vars:
            raise RError(f"‘{name}’ is not a field in this class")
        return instance.get(name) if value is MISSING else invisible(instance.set(name, value))

    return field


def _show(instance: Environment) -> Callable[..., Value]:
    def show() -> Value:
        write_lines(f'Reference class object of class "{class_of(instance)[0]}"')
        for name in _class_of(instance).fields:
            write_lines(f'Field "{name}":')
            call("show", instance.get(name))
        return invisible(None)

    return show


def _get_class(instance: Environment) -> Callable[..., Value]:
    return lambda Class=None: get_class(Class or class_of(instance)[0])


def _get_generator(instance: Environment) -> Callable[..., Value]:
    return lambda Class=None: generator_for(Class or class_of(instance)[0], "refObjectGenerator")


def _using_methods(instance: Environment) -> Callable[..., Value]:
    def using_methods(dots: LazyDots = NO_DOTS) -> Value:
        # Every method is always within reach, so there is nothing to declare.
        return invisible(None)

    return using_methods


def _not_supported(instance: Environment) -> Callable[..., Value]:
    def refuse(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
        raise unsupported(f"the reference method ${ctx.function.name}()")

    return refuse


STANDARD_METHODS: dict[str, Callable[[Environment], Callable[..., Value]]] = {
    "field": _field,
    "trace": _not_supported,
    "getRefClass": _get_generator,
    "initFields": _init_fields,
    "copy": _copy,
    "callSuper": _call_super,
    ".objectPackage": _not_supported,
    "export": _not_supported,
    "untrace": _not_supported,
    "getClass": _get_class,
    "show": _show,
    "usingMethods": _using_methods,
    ".objectParent": _not_supported,
    "import": _not_supported,
}
"""The methods that every object has, each as a function of the object."""
