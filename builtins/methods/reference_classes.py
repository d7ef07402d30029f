"""Defining reference classes, and their generators."""

from __future__ import annotations

from collections.abc import Callable

from minir.runtime import Builtin, Context, Promise, builtin, call, evaluate, invisible, write_lines
from minir.syntax.parser import parse
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Closure,
    Dots,
    Environment,
    List,
    RError,
    Symbol,
    Value,
    as_str,
    as_strings,
    class_of,
    current,
    inherits,
    is_call,
    make_list,
    make_named,
)
from minir.values.collation import collation_key

from ..base.columns import named_parts
from .classes import class_name, declared_classes, generator_for, get_class
from .display import show_properties
from .reference_objects import STANDARD_METHODS, ReferenceClass, reference_class
from .registry import registry


def _add_methods(definition: ReferenceClass, methods: list[tuple[str, Value]]) -> None:
    for name, method in methods:
        if isinstance(method, List):
            _add_methods(definition, named_parts(method))
        elif not name or not (method is None or type(method) is Closure):
            raise RError("arguments to methods() must be named functions, or one named list")
        elif method is None:
            definition.methods.pop(name, None)
        else:
            definition.methods[name] = method


@builtin("setRefClass", visible=False)
def set_ref_class(
    ctx: Context,
    Class: str,
    fields: Value = None,
    contains: Value = None,
    methods: Value = None,
    where: Value = None,
) -> Value:
    """Define a class whose objects change in place, and return its generator.

    fields: the class of each field, by name.
    contains: the reference class that it extends.
    methods: a list of functions; they change fields with `<<-`.

    Example:
        Counter <- setRefClass("Counter", fields = list(n = "numeric"),
          methods = list(add = function() { n <<- n + 1; invisible(.self) }))
        Counter$new(n = 0)$add()$n
    """
    is_generator = inherits(contains, "refObjectGenerator")
    parents = [class_name(contains)] if is_generator else as_strings(contains)
    definition = ReferenceClass(Class, virtual="VIRTUAL" in parents, home=ctx.env)
    definition.parents = [parent for parent in parents if parent != "VIRTUAL"] or ["envRefClass"]
    for parent in definition.parents:
        if not registry().knows(parent):
            raise RError(f"the class in contains= (“{parent}”) is not defined")
        definition.fields |= getattr(registry().classes.get(parent), "fields", {})
    for name, kind in declared_classes(fields).items():
        is_accessor = type(kind) is Closure and not inherits(kind, "refObjectGenerator")
        definition.fields[name] = kind if is_accessor else class_name(kind)
    _add_methods(definition, named_parts(methods))
    registry().define(definition)
    return get_ref_class(Class)


@builtin("getRefClass")
def get_ref_class(Class: Value, where: Value = None) -> Value:
    """The generator of a reference class."""
    return generator_for(reference_class(class_name(Class)).name, "refObjectGenerator")


def _field_classes(definition: ReferenceClass) -> dict[str, str]:
    return {
        name: kind if type(kind) is str else "activeBindingFunction"
        for name, kind in definition.fields.items()
    }


def _method_names(definition: ReferenceClass) -> list[str]:
    """In R's order, with "name#Class" for a method that overrides one of that class."""
    owners = dict.fromkeys(reversed(STANDARD_METHODS), "envRefClass")
    for member in reversed(definition.family()):
        added = {
            f"{name}#{owners[name]}" if name in owners else name: member.name
            for name in member.methods
        }
        owners = dict(reversed((owners | added).items()))
    return list(owners)


@builtin(".showReferenceClass", visible=False)
def show_reference_class(name: str, title: str) -> None:
    """Show the fields, methods and superclasses of a reference class."""
    definition = reference_class(name)
    write_lines(f'{title} "{name}":')
    if definition.fields:
        show_properties(_field_classes(definition), "Class fields")
    else:
        write_lines("", "No fields defined")
    parents = [owner.name for owner in definition.family()[1:]] + ["envRefClass"]
    for heading, names in (
        ("Class Methods", _method_names(definition)),
        ("Reference Superclasses", parents),
    ):
        write_lines("", f"{heading}: ")
        words = [f'"{word}"' + "," * (word != names[-1]) for word in names]
        call("cat", Character(words), fill=True, labels="    ")
    write_lines("")


def _generator_methods(definition: ReferenceClass) -> dict[str, Callable[..., Value]]:
    def methods(dots: Dots = NO_DOTS) -> Value:
        if not dots:
            return call("sort", Character(_method_names(definition)))
        return invisible(_add_methods(definition, list(dots.items())))

    def fields() -> Value:
        classes = _field_classes(definition)
        return make_named(Character(list(classes.values())), list(classes))

    def checked(dots: Dots) -> list[str]:
        names = [name for value in dots.values for name in as_strings(value)]
        if unknown := [name for name in names if name not in definition.fields]:
            raise RError(f"‘{unknown[0]}’ is not a field in class “{definition.name}”")
        return names

    def lock(dots: Dots = NO_DOTS) -> Value:
        if not dots:
            return Character(sorted(definition.locked))
        return invisible(definition.locked.update(checked(dots)))

    def accessors(dots: Dots = NO_DOTS) -> Value:
        templates = parse("function() FIELD; function(value) { FIELD <<- value; invisible(.self) }")
        for name in checked(dots):
            for verb, template in zip(("get", "set"), templates, strict=True):
                code = call("do.call", "substitute", [template, {"FIELD": Symbol(name)}])
                method = evaluate(code, current().global_env)
                definition.methods[verb + name[0].upper() + name[1:]] = method
        return invisible(None)

    def show() -> Value:
        return invisible(show_reference_class(definition.name, "Generator for class"))

    def help(topic: Promise) -> Value:
        name = as_str(topic.expr)
        method = next((c.methods[name] for c in definition.family() if name in c.methods), None)
        if method is None:
            raise RError(f"topic ‘{name}’ is not a method name in class “{definition.name}”")
        shown = (
            key if value is MISSING else f"{key} = " for key, value in method.formals().items()
        )
        write_lines("Call:", f"${name}({', '.join(shown)})", "", "")
        body = method.definition.body
        if is_call(body, "{") and body.args and type(body.args[0]) is str:
            write_lines(body.args[0], "")
        return invisible(None)

    members = (methods, fields, lock, accessors, show, help)
    return {function.__name__: function for function in members}


@builtin("$.refObjectGenerator")
def generator_member(x: Value, name: Promise) -> Value:
    """A method of a generator, such as `new`, `methods` or `fields`."""
    definition, member = reference_class(class_name(x)), as_str(name.expr)
    if member == "new":
        return x.with_attrs(None)
    if member in ("className", "def"):
        return definition.name if member == "className" else get_class(definition.name)
    method = _generator_methods(definition).get(member)
    if method is None:
        raise RError(
            f"‘{member}’ is not a valid field or method name for reference class “refGeneratorSlot”"
        )
    return Builtin(method, member, visible=None)


@builtin("str.envRefClass", visible=False)
def show_structure(object: Environment, dots: Dots = NO_DOTS) -> None:
    """Show the fields of a reference object compactly, and name its methods."""
    definition = reference_class(class_of(object)[0])
    count = len(definition.fields)
    write_lines(
        f"Reference class '{definition.name}' [package \".GlobalEnv\"] "
        f"with {count} field{'s' * (count != 1)}"
    )
    values = make_list({name: object.get(name) for name in definition.fields})
    call("str", values, dots.without("no.list"), no_list=True)
    methods = _method_names(definition)
    own = sorted((name for name in methods if name not in STANDARD_METHODS), key=collation_key)
    if not own:
        return write_lines(f" and {len(methods)} methods.")
    verb = "is " if len(own) == 1 else "are "
    write_lines(
        f" and {len(methods)} methods, of which {len(own)} {verb} possibly relevant:",
        "   " + ", ".join(own),
    )
