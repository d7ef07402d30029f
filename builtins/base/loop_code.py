"""A small part of Python, translated to LLVM's text for `hot_loops.py`.

It covers floats, integers and truth values, whose variables keep one type; elements and rows of
arrays, by indices from zero up; `+ - * /`, `//` of integers that are not negative, and `// 1` of
floats; `<< >> & |` and `int.bit_length`; `if`, `while`, and `for` over `range`, an array, a tuple,
`zip` or `enumerate`; `len`, `int`, `min`, `max` and the functions of `_LIBRARY`; global numbers;
tuples and instances of classes, which exist only during translation; and calls of other such
functions and methods, which are written out in place.
"""

from __future__ import annotations

import ast
import inspect
import math
import struct
import textwrap
from collections.abc import Callable
from functools import cache, reduce
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from minir.compiler.native.state import NEXT_POLL

_TYPES = {"d": "double", "q": "i64", np.dtype(np.int64).char: "i64"}
_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "sdiv",
    ast.LShift: "shl",
    ast.RShift: "ashr",
    ast.BitAnd: "and",
    ast.BitOr: "or",
}
_COMPARISONS = {
    ast.Lt: ("olt", "slt"),
    ast.LtE: ("ole", "sle"),
    ast.Gt: ("ogt", "sgt"),
    ast.GtE: ("oge", "sge"),
    ast.Eq: ("oeq", "eq"),
    ast.NotEq: ("une", "ne"),
}
_LIBRARY: dict[object, str] = {
    abs: "llvm.fabs.f64",
    math.sqrt: "llvm.sqrt.f64",
    math.log: "log",
    math.exp: "exp",
    math.expm1: "expm1",
    math.pow: "pow",
}
_RESULT = "(result)"


class _Term(NamedTuple):
    """A number, or the address of an array's first element."""

    name: str
    type: str
    element: str = ""
    shape: tuple[str, ...] = ()


Variables = dict[str, Any]


class _Join(NamedTuple):
    """A place that jumps lead to, with the block and the variables that each comes from."""

    label: str
    sources: list[tuple[str, Variables]]


@cache
def _body(function: Callable[..., Any]) -> list[ast.stmt]:
    definition: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    return definition.body[bool(ast.get_docstring(definition)) :]


def _constant(number: Any) -> Any:
    if isinstance(number, tuple):
        return tuple(map(_constant, number))
    if callable(number):
        return number
    if isinstance(number, float):
        return _Term("0x" + struct.pack(">d", number).hex(), "double")
    return _Term(str(int(number)), "i1" if type(number) is bool else "i64")


def _phi(key: str, sources: list[tuple[str, Variables]]) -> str:
    terms = [(variables[key], block) for block, variables in sources]
    if len({term[1:] for term, _ in terms}) > 1:
        raise TypeError(f"{key} changes its type")
    return f"phi {terms[0][0].type} " + ", ".join(f"[{t.name}, %{block}]" for t, block in terms)


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.numbers = count()
        self.block: str | None = "entry"
        """`None` after a jump, until the next label."""
        self.variables: Variables = {}
        self.globals: Variables = {}
        self.loops: list[tuple[_Join, _Join]] = []
        self.exit = self.join()

    def step(self, code: str, type: str) -> _Term:
        self.lines.append(f"{(name := f'%v{next(self.numbers)}')} = {code}")
        return _Term(name, type)

    def join(self) -> _Join:
        return _Join(f"b{next(self.numbers)}", [])

    def jump(self, target: _Join, condition: _Term | None = None) -> None:
        """Go to a join; with a condition, go there if it fails and carry on if it holds."""
        if self.block is None:
            return
        target.sources.append((self.block, self.variables.copy()))
        if condition is None:
            self.lines.append(f"br label %{target.label}")
            self.block = None
            return
        self.block = self.join().label
        self.lines.append(f"br i1 {condition.name}, label %{self.block}, label %{target.label}")
        self.lines.append(f"{self.block}:")

    def enter(self, join: _Join) -> None:
        self.jump(join)
        if not join.sources:
            return
        self.lines.append(f"{join.label}:")
        self.block, self.variables = join.label, {}
        for key, term in join.sources[0][1].items():
            terms = {variables.get(key) for _, variables in join.sources}
            if None not in terms:
                if len(terms) > 1:
                    term = term._replace(name=self.step(_phi(key, join.sources), "").name)
                self.variables[key] = term

    def require(self, condition: _Term) -> None:
        self.jump(_Join("fail", []), condition)

    def widened(self, term: _Term, type: str) -> _Term:
        if term.type == "i1":
            term = self.step(f"zext i1 {term.name} to i64", "i64")
        return term if term.type == type else self.step(f"sitofp i64 {term.name} to {type}", type)

    def operate(self, operator: ast.AST, a: _Term, b: _Term) -> _Term:
        kind = type(operator)
        is_real = "double" in (a.type, b.type) or kind is ast.Div
        if is_real and kind is ast.FloorDiv and b == _constant(1):
            return self.step(f"call double @llvm.floor.f64(double {a.name})", "double")
        common = "double" if is_real else "i64"
        operands = f"{common} {self.widened(a, common).name}, {self.widened(b, common).name}"
        if kind in _COMPARISONS:
            return self.step(
                f"{'if'[is_real]}cmp {_COMPARISONS[kind][not is_real]} {operands}", "i1"
            )
        return self.step(f"{'f' * is_real}{_ARITHMETIC[kind]} {operands}", common)

    def truth(self, node: ast.expr) -> _Term:
        term = self.value(node)
        return term if term.type == "i1" else self.operate(ast.NotEq(), term, _constant(0))

    def place(self, array: _Term, index: _Term) -> _Term:
        for size in array.shape[1:]:
            index = self.step(f"mul i64 {index.name}, {size}", "i64")
        address = self.step(f"getelementptr i64, ptr {array.name}, i64 {index.name}", "ptr")
        return array._replace(name=address.name, shape=array.shape[1:])

    def subscript(self, node: ast.Subscript) -> tuple[_Term, _Term]:
        array, index = self.value(node.value), self.value(node.slice)
        self.require(self.step(f"icmp ult i64 {index.name}, {array.shape[0]}", "i1"))
        return array, index

    def item(self, array: _Term, index: _Term) -> _Term:
        part = self.place(array, index)
        return (
            part if part.shape else self.step(f"load {part.element}, ptr {part.name}", part.element)
        )

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(id=name) if name in self.variables:
                return self.variables[name]
            case ast.Attribute(value=ast.Name(id=name), attr=field) if name in self.variables:
                return getattr(self.variables[name], field)
            case ast.Constant() | ast.Name() | ast.Attribute():
                return _constant(eval(ast.unparse(node), self.globals))
            case ast.Tuple(elts=parts):
                return tuple(map(self.value, parts))
            case ast.Subscript(value=ast.Name() as whole) if type(self.value(whole)) is tuple:
                return eval(f"parts[{ast.unparse(node.slice)}]", {"parts": self.value(whole)})
            case ast.Subscript():
                return self.item(*self.subscript(node))
            case (
                ast.BinOp(left=a, op=operator, right=b)
                | ast.Compare(left=a, ops=[operator], comparators=[b])
            ):
                return self.operate(operator, self.value(a), self.value(b))
            case ast.Compare(left=a, ops=[first, *rest], comparators=[b, *others]):
                pair = ast.Compare(a, [first], [b]), ast.Compare(b, rest, others)
                return self.value(ast.BoolOp(ast.And(), [*pair]))
            case ast.UnaryOp(op=ast.USub(), operand=a):
                return self.operate(ast.Mult(), _constant(-1), self.value(a))
            case ast.UnaryOp(op=ast.Not(), operand=a):
                return self.step(f"xor i1 {self.truth(a).name}, true", "i1")
            case ast.BoolOp(op=operator, values=[first, *rest]):
                others = ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0]
                is_or = isinstance(operator, ast.Or)
                ends = (ast.Constant(True), others) if is_or else (others, ast.Constant(False))
                return self.value(ast.IfExp(first, *ends))
            case ast.IfExp(test=test, body=yes, orelse=no):
                choices = ([ast.Assign([ast.Name(_RESULT)], end)] for end in (yes, no))
                self.statement(ast.If(test, *map(list[ast.stmt], choices)))
                return self.variables.pop(_RESULT)
            case ast.Call(func=callee, args=[*args, ast.Starred(value=last)]):
                function, row = self.value(callee), self.value(last)
                rest = range(inspect.unwrap(function).__code__.co_argcount - len(args))
                cells = (self.item(row, _constant(at)) for at in rest)
                return self.call(function, *map(self.value, args), *cells)
            case ast.Call(func=function, args=args):
                return self.call(self.value(function), *map(self.value, args))
        raise TypeError(f"cannot translate {ast.unparse(node)}")

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        if function is len:
            return _Term(args[0].shape[0], "i64")
        if function in (min, max):
            (a, b), operator = args, ast.Lt() if function is min else ast.Gt()
            wins = self.operate(operator, b, a).name
            return self.step(f"select i1 {wins}, {b.type} {b.name}, {a.type} {a.name}", a.type)
        if function is int:
            return self.step(f"fptosi double {self.widened(args[0], 'double').name} to i64", "i64")
        if function is int.bit_length:
            zeros = self.step(f"call i64 @llvm.ctlz.i64(i64 {args[0].name}, i1 false)", "i64")
            return self.operate(ast.Sub(), _constant(64), zeros)
        if function in _LIBRARY:
            numbers = ", ".join(f"double {self.widened(arg, 'double').name}" for arg in args)
            return self.step(f"call double @{_LIBRARY[function]}({numbers})", "double")
        if inspect.isclass(function):
            return function(*args)
        if inspect.ismethod(function):
            return self.call(function.__func__, function.__self__, *args)
        function = inspect.unwrap(function)
        outer = self.variables, self.globals, self.exit
        self.variables = dict(zip(function.__code__.co_varnames, args, strict=False))
        self.globals, self.exit = function.__globals__, self.join()
        self.statements(_body(function))
        self.enter(self.exit)
        result = self.variables.get(_RESULT)
        self.variables, self.globals, self.exit = outer
        return result

    def assign(self, target: ast.expr, term: Any) -> None:
        match target:
            case ast.Name(id=name):
                self.variables[name] = term
            case ast.Tuple(elts=targets):
                for part, each in zip(targets, term, strict=True):
                    self.assign(part, each)
            case ast.Subscript():
                cell = self.place(*self.subscript(target))
                number = self.widened(term, cell.element)
                self.lines.append(f"store {number.type} {number.name}, ptr {cell.name}")

    def sequence(self, node: ast.expr) -> Any:
        """The length of what a `for` runs over, and its item at a position; or a list of items."""
        match node:
            case ast.Call(func=ast.Name(id="range"), args=args):
                first, stop = [_constant(0), *map(self.value, args)][-2:]
                return self.operate(ast.Sub(), stop, first), lambda at: self.operate(
                    ast.Add(), first, at
                )
            case ast.Call(func=ast.Name(id="reversed"), args=[inner]):
                size, item = self.sequence(inner)
                last = self.operate(ast.Sub(), size, _constant(1))
                return size, lambda at: item(self.operate(ast.Sub(), last, at))
            case ast.Call(func=ast.Name(id="enumerate"), args=[inner]):
                size, item = self.sequence(inner)
                return size, lambda at: (at, item(at))
            case ast.Call(func=ast.Name(id="zip"), args=args):
                parts = [self.sequence(arg) for arg in args]
                size = reduce(lambda a, b: self.call(min, a, b), (size for size, _ in parts))
                return size, lambda at: tuple(item(at) for _, item in parts)
        array = self.value(node)
        if type(array) is tuple:
            return list(array)
        return self.call(len, array), lambda at: self.item(array, at)

    def loop(self, node: ast.For | ast.While) -> None:
        head, end = self.join(), self.join()
        run = self.sequence(node.iter) if isinstance(node, ast.For) else None
        if isinstance(node, ast.For) and isinstance(run, list):
            for item in run:
                self.assign(node.target, item)
                self.statements(node.body)
            return
        self.variables[head.label] = _constant(0)
        self.jump(head)
        self.lines.append(f"{head.label}:")
        inside = list(ast.walk(node))
        stored = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        changing = [key for key in self.variables if key in stored or key == head.label]
        self.block, start = head.label, len(self.lines)
        for key in changing:
            self.variables[key] = self.variables[key]._replace(name=self.step("", "").name)
        turn = self.variables[head.label]
        self.variables[head.label] = self.operate(ast.Add(), turn, _constant(1))
        if isinstance(node, ast.While):
            if not self.loops:
                # Lets other threads run, and an interrupt be heard.
                raised = self.step("call i1 @interrupted(ptr %polling)", "i1")
                self.require(self.operate(ast.Eq(), raised, _constant(0)))
            if (test := self.truth(node.test)) != _constant(True):
                self.jump(end, test)
        elif run:
            self.jump(end, self.operate(ast.Lt(), turn, run[0]))
            self.assign(node.target, run[1](turn))
        self.loops.append((head, end))
        self.statements(node.body)
        self.loops.pop()
        self.jump(head)
        for at, key in enumerate(changing, start):
            self.lines[at] += _phi(key, head.sources)
        self.enter(end)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets=targets, value=source):
                term = self.value(source)
                for target in targets:
                    self.assign(target, term)
            case ast.AugAssign(target=target, op=operator, value=source):
                self.assign(target, self.operate(operator, self.value(target), self.value(source)))
            case ast.Expr(value=source):
                self.value(source)
            case ast.If(test=test, body=yes, orelse=no):
                otherwise, end = self.join(), self.join()
                self.jump(otherwise, self.truth(test))
                self.statements(yes)
                self.jump(end)
                self.enter(otherwise)
                self.statements(no)
                self.enter(end)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                self.loop(node)
            case ast.Break() | ast.Continue():
                self.jump(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(value=source):
                if source:
                    self.variables[_RESULT] = self.value(source)
                self.jump(self.exit)
            case _:
                raise TypeError(f"cannot translate {ast.unparse(node)}")

    def statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self.statement(node)


def loop_code(function: Callable[..., Any], kinds: tuple[str, ...], *fixed: Any) -> str:
    """`@run` of a buffer of words: room for the result, then each number, or address and shape.

    A kind is a dtype's letter, with `[]` for each dimension. The code gives 0 if it was cut short.
    `fixed` are functions to pass as the last arguments.
    """
    writer, words, args = _Writer(), count(1), list[_Term]()

    def word(type: str) -> _Term:
        place = writer.step(f"getelementptr i64, ptr %buffer, i64 {next(words)}", "ptr")
        return writer.step(f"load {type}, ptr {place.name}", type)

    for kind in kinds:
        type, rank = _TYPES[kind.rstrip("[]")], kind.count("[")
        name = word("ptr" if rank else type).name
        shape = tuple(word("i64").name for _ in range(rank))
        args.append(_Term(name, "ptr", type, shape) if rank else _Term(name, type))
    result = writer.widened(writer.call(function, *args, *fixed) or _constant(0), "double")
    lines = [
        "declare i64 @llvm.ctlz.i64(i64, i1)",
        "define i64 @run(ptr %buffer, i64 %unused) nounwind {",
        "entry:",
        f"%polling = alloca [{NEXT_POLL + 1} x i64]",
        *writer.lines,
        f"store double {result.name}, ptr %buffer",
        "ret i64 1",
        "fail: ret i64 0",
        "}",
    ]
    return "\n".join(lines)
