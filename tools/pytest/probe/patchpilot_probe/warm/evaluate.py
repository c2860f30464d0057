"""Evaluates a person's expression in a frame. Unlike a recording, this runs the project's code."""

from __future__ import annotations

import ast
from types import FrameType
from typing import Any

from . import tables
from .channel import Message
from .heap import Heap
from .limits import Cut
from .suite import failure

_ROOM = 2000
_PRIVATE = "__patchpilot_private__"


def evaluate(expression: str, frame: FrameType) -> Message:
    # In one namespace, so that a comprehension sees the frame's variables too.
    scope = {**frame.f_globals, **frame.f_locals, _PRIVATE: _private}
    try:
        tree = _PrivateNames().visit(ast.parse(expression.strip(), "<expression>", "eval"))
        value = eval(compile(ast.fix_missing_locations(tree), "<expression>", "eval"), scope)
    except Cut:
        return {"error": "it does not finish"}
    except BaseException as error:
        return {"error": failure(error)["message"].rstrip(": ")}
    heap = Heap()
    (described,) = heap.look([(expression, value)], 0)
    if text := _own_repr(value):
        described["repr"] = text if len(text) <= _ROOM else text[: _ROOM - 1] + "…"
    return {"value": described, "objects": heap.objects}


def _own_repr(value: object) -> str:
    if type(value).__repr__ is object.__repr__ or tables.is_table(type(value)):
        return ""
    try:
        return repr(value)
    except Exception:  # which may be the very bug
        return ""


class _PrivateNames(ast.NodeTransformer):
    """Makes `self.__size` work, which Python rewrites only inside a class."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if not node.attr.startswith("__") or node.attr.endswith("__"):
            return node
        return ast.Call(ast.Name(_PRIVATE, ast.Load()), [node.value, ast.Constant(node.attr)], [])


def _private(owner: object, name: str) -> Any:
    for base in (owner if isinstance(owner, type) else type(owner)).__mro__:
        if hasattr(owner, mangled := f"_{base.__name__.lstrip('_')}{name}"):
            return getattr(owner, mangled)
    return getattr(owner, name)
