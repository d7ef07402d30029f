"""Defining formal classes, and asking about them."""

from __future__ import annotations

from minir.runtime import builtin
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Character,
    Closure,
    Definition,
    Dots,
    Function,
    List,
    RError,
    S4Object,
    Value,
    as_str,
    as_strings,
    class_of,
    current,
    dots_list,
    get_attr,
    is_character,
    length_of,
    make_call,
    make_list,
    make_named,
    names_of,
    unsupported,
    warn,
)

from ..base.columns import named_parts
from .registry import BASIC_CLASSES, GLOBAL, ClassDefinition, class_attribute, is_formal, registry

DATA = ".Data"
_WITHOUT_DATA = ("ANY", "oldClass", "language", "structure", "envRefClass", "missing")


def class_name(value: Value) -> str:
    """The class that a string, a generator or a class definition stands for."""
    named = get_attr(value, "className")
    return as_str(value if named is None else named, "Class")


def declared_classes(declared: Value) -> dict[str, Value]:
    """Slots or fields with their classes; bare names take any class."""
    if names_of(declared) is None:
        return dict.fromkeys(as_strings(declared), "ANY")
    return dict(named_parts(declared))


def generator_for(name: str, kind: str) -> Closure:
    function = Closure(
        Definition({"...": MISSING}, make_call("new", name, DOTS)), current().global_env
    )
    attrs = {"className": class_attribute(name), "package": GLOBAL}
    return function.with_attrs(attrs | {"class": class_attribute(kind, "methods")})


def representation_of(definition: ClassDefinition) -> S4Object:
    """A class definition as an R object."""
    kind = "classRepresentation" if definition.members is None else "ClassUnionRepresentation"
    ancestors = registry().lineage(definition.name)[1:]
    return S4Object(
        {
            "className": class_attribute(definition.name),
            "slots": make_list(definition.slots),
            "contains": make_list({name: name for name in ancestors}),
            "virtual": definition.virtual,
            "package": GLOBAL,
            "class": class_attribute(kind, "methods"),
        }
    )


def _inherit(definition: ClassDefinition, parent: str) -> None:
    known = registry()
    if not known.knows(parent):
        raise RError(
            f"no definition was found for superclass “{parent}” "
            f"in the specification of class “{definition.name}”"
        )
    inherited = known.definition(parent)
    slots = inherited.slots
    is_informal = parent in BASIC_CLASSES or "oldClass" in inherited.parents
    if is_informal and parent not in _WITHOUT_DATA:
        slots = {DATA: parent}
    if inherited.members and all(member in BASIC_CLASSES for member in inherited.members):
        slots = {DATA: parent}
    if DATA in slots:
        definition.slots = {DATA: slots[DATA]} | definition.slots
    for slot, kind in slots.items():
        definition.slots.setdefault(slot, kind)
    definition.prototype = inherited.prototype | definition.prototype


def _set_prototype(definition: ClassDefinition, prototype: Value) -> None:
    is_list = isinstance(prototype, List)
    given = {
        slot or DATA: part
        for slot, part in named_parts(prototype if is_list else List([prototype]))
    }
    lead = f"in making the prototype for class “{definition.name}” "
    if unknown := [slot for slot in given if slot not in definition.slots]:
        raise RError(
            f"{lead}elements in prototype but not in representation:\n{', '.join(unknown)}"
        )
    wrong = [
        f'{slot} (class "{definition.slots[slot]}" )'
        for slot, part in given.items()
        if not registry().is_instance(part, definition.slots[slot])
    ]
    if wrong:
        raise RError(
            f"{lead}elements of the prototype failed to match the corresponding slot class: "
            + ", ".join(wrong)
        )
    definition.prototype |= given
    definition.listed_first = list(given)


@builtin("isSealedClass")
def is_sealed_class(Class: str, where: Value = None) -> bool:
    """Whether a class cannot be defined again."""
    known = registry().classes.get(Class)
    return Class in BASIC_CLASSES or (known is not None and known.sealed)


@builtin("setClass", visible=False)
def set_class(
    Class: str,
    representation: Value = None,
    prototype: Value = MISSING,
    contains: Value = None,
    validity: Function | None = None,
    access: Value = None,
    where: Value = None,
    version: Value = None,
    sealed: bool = False,
    package: Value = None,
    S3methods: bool = False,
    slots: Value = None,
) -> Value:
    """Define a formal (S4) class, and return a function that makes its objects.

    slots: the class of each slot, by name.
    contains: the classes that it extends.
    prototype: the slots' default values.
    validity: a function of an object that gives TRUE, or says what is wrong.

    Example:
        Person <- setClass("Person", slots = c(name = "character", age = "numeric"))
        Person(name = "Ada", age = 36)
    """
    if is_sealed_class(Class):
        raise RError(f"“{Class}” has a sealed class definition and cannot be redefined")
    parts = named_parts(representation)
    parents = [class_name(part) for slot, part in parts if not slot]
    parents += [class_name(part) for _, part in named_parts(contains)]
    own = {slot: part for slot, part in parts if slot} | declared_classes(slots)
    definition = ClassDefinition(
        Class,
        {slot: class_name(kind) for slot, kind in own.items()},
        [parent for parent in parents if parent != "VIRTUAL"],
        virtual="VIRTUAL" in parents or not (own or parents or prototype is not MISSING),
        validity=validity,
        sealed=sealed,
    )
    for parent in definition.parents:
        _inherit(definition, parent)
    undefined = [
        f'{slot}(class "{kind}")'
        for slot, kind in definition.slots.items()
        if kind != Class and not registry().knows(kind)
    ]
    if undefined:
        warn(f'undefined slot classes in definition of "{Class}": {", ".join(undefined)}')
    if prototype is not MISSING:
        _set_prototype(definition, prototype)
    registry().define(definition)
    return generator_for(Class, "classGeneratorFunction")


@builtin("representation", "prototype")
def representation(dots: Dots = NO_DOTS) -> Value:
    """The slots of a class, or their default values, as a list for `setClass`."""
    return dots_list(dots)


@builtin("setClassUnion", visible=False)
def set_class_union(name: str, members: Value = None, where: Value = None) -> Value:
    """Define a virtual class that stands for any of several classes."""
    classes = as_strings(members)
    if unknown := [f"“{member}”" for member in classes if not registry().knows(member)]:
        raise RError(f"the member classes must be defined: not true of {', '.join(unknown)}")
    registry().define(ClassDefinition(name, virtual=True, members=classes))
    return generator_for(name, "classGeneratorFunction")


@builtin("setOldClass", visible=False)
def set_old_class(Classes: Character, prototype: Value = MISSING, where: Value = None) -> None:
    """Let formal classes and methods refer to an S3 class, given with those it inherits from."""
    names = as_strings(Classes)
    defaults = {} if prototype is MISSING else {DATA: prototype}
    for name, parent in zip(names, [*names[1:], "oldClass"], strict=True):
        if not registry().knows(name):
            parents = list(dict.fromkeys([parent, "oldClass"]))
            registry().define(ClassDefinition(name, {}, parents, defaults, virtual=True))


@builtin("setValidity")
def set_validity(Class: Value, method: Function | None, where: Value = None) -> Value:
    """Give a class the function that checks its objects."""
    definition = registry().definition(class_name(Class))
    definition.validity = method
    return representation_of(definition)


@builtin("getValidity")
def get_validity(ClassDef: Value) -> Value:
    """The function that checks the objects of a class, or NULL."""
    return registry().definition(class_name(ClassDef)).validity


@builtin("setIs", visible=False)
def set_is(class1: str, class2: str, dots: Dots = NO_DOTS) -> None:
    """Make one class extend a virtual class, or join a union."""
    known = registry()
    parent = known.definition(class2)
    if dots or not parent.virtual or parent.slots:
        raise unsupported("setIs() with a test, a coercion, or a superclass that has slots")
    if parent.members is not None:
        parent.members.append(known.definition(class1).name)
    else:
        known.definition(class1).parents.append(class2)
    known.forget_choices()


@builtin("classLabel")
def class_label(Class: Value) -> str:
    """The name of a class, quoted for a message."""
    return f'"{class_name(Class)}"'


@builtin("removeClass")
def remove_class(Class: str, where: Value = None) -> bool:
    """Forget the definition of a class."""
    if registry().classes.pop(Class, None) is None:
        warn(f"definition of “{Class}” not found (no action taken)")
        return False
    registry().forget_choices()
    return True


@builtin("getClass")
def get_class(Class: Value, _Force: bool = False, where: Value = None) -> Value:
    """The definition of a class."""
    return representation_of(registry().definition(class_name(Class)))


@builtin("getClassDef")
def get_class_def(Class: Value, where: Value = None) -> Value:
    """The definition of a class, or NULL if it has none."""
    return get_class(Class) if is_class(class_name(Class)) else None


@builtin("isClass")
def is_class(Class: str, formal: bool = True, where: Value = None) -> bool:
    """Whether a class has a formal definition."""
    return registry().knows(Class)


@builtin("isVirtualClass")
def is_virtual_class(Class: Value, formal: bool = True, where: Value = None) -> bool:
    """Whether a class exists only to be extended."""
    name = class_name(Class)
    return is_class(name) and registry().definition(name).virtual


@builtin("isClassUnion")
def is_class_union(Class: Value) -> bool:
    """Whether a class was defined by `setClassUnion`."""
    name = class_name(Class)
    return is_class(name) and registry().definition(name).members is not None


@builtin("getSlots")
def get_slots(x: Value) -> Value:
    """The class of each slot of a class."""
    if not is_class(class_name(x)):
        raise RError(f"no definition of class “{class_name(x)}”")
    slots = registry().definition(class_name(x)).slots
    return make_named(Character(list(slots.values())), list(slots))


@builtin("slotNames", ".slotNames")
def slot_names(x: Value) -> Value:
    """The names of the slots of an object or a class."""
    names_class = (is_character(x) and length_of(x) == 1 and not is_formal(x)) or class_of(x) == [
        "classRepresentation"
    ]
    definition = registry().classes.get(class_name(x) if names_class else class_of(x)[0])
    return Character(list(definition.slots) if definition else [])


@builtin("is")
def is_(object: Value, class2: Value = MISSING) -> Value:
    """Whether an object belongs to a class; without one, all the classes that it belongs to.

    Example:
        is(1L, "numeric")
    """
    if class2 is not MISSING:
        return registry().is_instance(object, class_name(class2))
    return Character(registry().lineage(class_of(object)[0]))


@builtin("extends")
def extends(class1: Value, class2: Value = MISSING) -> Value:
    """Whether one class extends another; without the second, all that it extends."""
    lineage = registry().lineage(class_name(class1))
    return Character(lineage) if class2 is MISSING else class_name(class2) in (*lineage, "ANY")
