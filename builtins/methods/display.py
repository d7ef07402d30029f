"""Showing formal objects, classes and methods."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minir.formatting.elements import environment_text
from minir.runtime import Context, builtin, call, write, write_lines
from minir.values import (
    NO_DOTS,
    Dots,
    Environment,
    S4Object,
    Value,
    as_str,
    as_strings,
    attrs_of,
    class_of,
    get_attr,
    make_matrix,
    names_of,
)

from .classes import DATA, class_name
from .generics import describe_signature
from .instances import data_part, slot
from .registry import Generic, is_formal, registry


def show_properties(classes: dict[str, str], title: str) -> None:
    """The table of a class's slots or fields."""
    write(f"\n{title}:\n")
    width = max(map(len, [*classes, *classes.values()]))
    cells = [[text.rjust(width) for text in row] for row in (classes, classes.values())]
    table = make_matrix(np.array(cells, object), ["Name: ", "Class:"], [""] * len(classes))
    call("print", table, quote=False)


def _show_relatives(title: str, relatives: list[tuple[str, str, str]]) -> None:
    """Each relative comes with the subclass and the superclass of the relation."""
    known, lines = registry(), []
    for name, child, ancestor in relatives:
        distance = known.ancestors(child)[ancestor]
        if distance > 1:
            steps = [
                p for p in known.parents(child) if known.ancestors(p).get(ancestor) == distance - 1
            ]
            relation = f'by class "{steps[0]}", distance {distance}'
        else:
            is_data = known.definition(child).slots.get(DATA) == ancestor
            relation = "from data part" if is_data else "directly"
        lines.append(f'Class "{name}", {relation}')
    if lines and all(line.endswith("directly") for line in lines):
        write_lines("", f"{title}: " + ", ".join(f'"{name}"' for name, _, _ in relatives))
    elif lines:
        write_lines("", f"{title}: ", *lines)


@builtin("showClass", visible=False)
def show_class(Class: Value) -> None:
    """Show the slots and relatives of a class."""
    known, name = registry(), class_name(Class)
    definition = known.definition(name)
    if "envRefClass" in known.ancestors(name):
        return call(".showReferenceClass", name, "Reference Class")
    home = ' [in ".GlobalEnv"]' if name in known.classes else ' [package "methods"]'
    write_lines(f'{"Virtual " * definition.virtual}Class "{name}"{home}')
    if definition.slots:
        show_properties(definition.slots, "Slots")
    else:
        prototype = "S4" if definition.virtual else name
        prototype = "NULL" if "NULL" in (definition.members or ()) else prototype
        write_lines("", f'No Slots, prototype of class "{prototype}"')
    _show_relatives("Extends", [(other, name, other) for other in known.lineage(name)[1:]])
    candidates = dict.fromkeys([*(definition.members or ()), *known.classes])
    children = [other for other in candidates if other != name and name in known.ancestors(other)]
    children.sort(key=lambda other: known.ancestors(other)[name])
    _show_relatives("Known Subclasses", [(other, other, name) for other in children])


def show_code(function: Value) -> None:
    call("print", function.with_attrs(None))


def _show_generator(generator: Value) -> None:
    name = class_name(generator)
    write_lines(f"class generator function for class “{name}” from package ‘.GlobalEnv’")
    show_code(generator)


def _show_generic(function: Value) -> None:
    generic = registry().generics[as_str(get_attr(function, "generic"))]
    write_lines(
        f'standardGeneric for "{generic.name}" defined from package "{generic.package}"', ""
    )
    show_code(function)
    write_lines(
        f"Methods may be defined for arguments: {', '.join(generic.parameters)}",
        f"Use  showMethods({generic.name})  for currently available ones.",
    )


def _show_method(method: Value) -> None:
    write_lines("Method Definition:", "")
    show_code(method)
    write_lines("", "Signatures:")
    rows = ["target", "defined"]
    classes = np.array([as_strings(get_attr(method, row)) for row in rows], object)
    call("print", make_matrix(classes, rows, names_of(get_attr(method, "defined"))))


def _show_union(representation: Value) -> None:
    write_lines('Extended class definition ( "ClassUnionRepresentation" )')
    show_class(representation)


def _show_reference_method(method: Value) -> None:
    write_lines(f"Class method definition for method {as_str(get_attr(method, 'name'))}()")
    show_code(method)


_OWN_CLASSES: dict[str, Callable[[Value], None]] = {
    "classGeneratorFunction": _show_generator,
    "standardGeneric": _show_generic,
    "MethodDefinition": _show_method,
    "classRepresentation": show_class,
    "ClassUnionRepresentation": _show_union,
    "refMethodDef": _show_reference_method,
    "refObjectGenerator": lambda x: call(
        ".showReferenceClass", class_name(x), "Generator for class"
    ),
}


def _show_slots(instance: Value) -> None:
    name = class_of(instance)[0]
    definition = registry().classes.get(name)
    slots = (
        definition.slots if definition else [key for key in attrs_of(instance) if key != "class"]
    )
    is_informal = get_attr(instance, ".S3Class") is not None
    write_lines(f'{"Object" if is_informal else "An object"} of class "{name}"')
    if isinstance(instance, Environment):
        write_lines(environment_text(instance))
    elif type(instance) is not S4Object and definition:
        call("print", data_part(instance))
    elif not slots:
        write_lines("<S4 Type Object>")
    for key in slots:
        if key != DATA:
            write_lines(f'Slot "{key}":')
            call("print", slot(instance, key))
            write("\n")


@builtin("show", visible=False)
def show(ctx: Context, object: Value) -> None:
    """Display an object as typing its name does; a formal class may have its own method.

    Example:
        show(1:3)
    """
    name = class_of(object)[0]
    if not ctx.dispatch and (method := registry().method_for("show", object)):
        call(method, object)
    elif not is_formal(object):
        call("print", object)
    elif get_attr(object, "class") is None:
        write_lines("<object>", 'attr(,".S3Class")')
        call("print", get_attr(object, ".S3Class"))
    elif get_attr(get_attr(object, "class"), "package") == "stats4":
        call(f"stats4::show.{name}", object)
    elif name in _OWN_CLASSES:
        _OWN_CLASSES[name](object)
    elif "envRefClass" in registry().ancestors(name):
        call(call("$", object, "show"))
    else:
        _show_slots(object)


@builtin(
    "print.classGeneratorFunction",
    "print.standardGeneric",
    "print.MethodDefinition",
    "print.refObjectGenerator",
    "print.refMethodDef",
    visible=False,
)
def print_formal_function(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a generator, a generic function or a method."""
    call("show", x)
    return x


def _method_lines(generic: Generic, classes: list[str]) -> list[str]:
    entries = {generic.padded(signature): "" for signature in generic.methods}
    for used, choice in generic.chosen.items():
        if choice is not None:
            origin = f"\n    (inherited from: {describe_signature(generic, choice.defined)})"
            entries.setdefault(tuple(names[0] for names in used), origin)
    listed = [signature for signature in entries if not classes or set(classes) & set(signature)]
    listed.sort(key=lambda signature: "#".join(signature).casefold())
    return [describe_signature(generic, signature) + entries[signature] for signature in listed]


@builtin("showMethods", visible=False)
def show_methods(f: Value = None, where: Value = None, classes: Value = None) -> None:
    """List the methods of generic functions, or those that involve some classes."""
    generics = registry().generics
    for name in as_strings(get_attr(f, "generic") or getattr(f, "name", f)) or sorted(generics):
        if name not in generics:
            write_lines("", f'Function "{name}":', " <not an S4 generic function>")
            continue
        lines = _method_lines(generics[name], as_strings(classes))
        if lines or f is not None:
            heading = f"Function: {name} (package {generics[name].package})"
            write_lines(heading, *(lines or ["<No methods>"]), "")
