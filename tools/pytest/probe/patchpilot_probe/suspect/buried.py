"""Exact comparisons of floats whose values pytest does not report, as in all() or assertTrue."""

from __future__ import annotations

import ast
import re
from typing import Any

from patchpilot_probe.suspect.failure import Failure, source_of
from patchpilot_probe.suspect.floats import differences, is_rounding_error

FLOAT_LITERAL = re.compile(r"\d\.\d")
LENIENT = "patchpilot_lenient_equal"


def condition(failure: Failure) -> ast.expr | None:
    """Return what the failing statement asserts, if a comparison of floats may be buried in it."""
    if failure.comparison or not isinstance(failure.error, AssertionError):
        return None
    if not failure.raised_in_test():
        return None
    frame, line = failure.frames[-1]
    source = source_of(frame.f_code.co_filename)
    if "==" not in source or not FLOAT_LITERAL.search(source):
        return None
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0):
            asserted = asserted_by(node)
            if asserted and any(map(is_equality, ast.walk(asserted))):
                return asserted
    return None


def asserted_by(node: ast.stmt) -> ast.expr | None:
    if isinstance(node, ast.Assert):
        return node.test
    call = node.value if isinstance(node, ast.Expr) else None
    if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "assertTrue" and call.args:
        return call.args[0]
    return None


def is_equality(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and [type(op) for op in node.ops] == [ast.Eq]


class Lenient(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not is_equality(node):
            return node
        return ast.Call(ast.Name(LENIENT, ast.Load()), [node.left, *node.comparators], [])


def rounding_errors(failure: Failure) -> list[tuple[Any, Any]]:
    """Evaluate the assertion again, and return the rounding errors without which it holds."""
    asserted = condition(failure)
    if not asserted:
        return []
    found: list[tuple[Any, Any]] = []

    def lenient_equal(a: Any, b: Any) -> Any:
        pairs = list(differences(a, b))
        if pairs and all(is_rounding_error(*pair) for pair in pairs):
            found.extend(pairs)
            b = a  # so that an array still answers with an array
        return a == b

    frame, _ = failure.frames[-1]
    tree = ast.fix_missing_locations(ast.Expression(Lenient().visit(asserted)))
    scope = {**frame.f_globals, **frame.f_locals, LENIENT: lenient_equal}
    return found if eval(compile(tree, "<assertion>", "eval"), scope) else []
