"""Work out which of the requests that denials.py has noticed bear on a test."""

from __future__ import annotations

import ast
import functools
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from patchpilot_probe import denials
from patchpilot_probe.channel import Message
from patchpilot_probe.denial_log import DenialLog
from patchpilot_probe.redirect import COPY


def bearing_on(log: DenialLog, test: str, fixtures: set[str], skipped: bool) -> Iterable[Message]:
    file = os.path.join(COPY, test.partition("::")[0])
    own = frozenset([file, *(str(folder / "conftest.py") for folder in Path(file).parents)])
    reach, known = imported_by(own), imported_by(frozenset(log.roots))
    requests = list(log.current.values())
    replaced = {request["what"] for request in requests if request["kind"] == "replaced"}
    for request in list(log.lasting.values()):
        if "fixture" in request:
            bears = request["fixture"] in fixtures
        else:
            # A module that no test is seen to import, like Django's settings, may serve any.
            holder = holder_of(request)
            bears = (holder in reach or holder not in known) and concerns(request, test, skipped)
        if bears:
            requests.append(request)
    for request in requests:
        for single in spelt_out(request, reach):
            if single["what"] not in replaced:
                yield single


def holder_of(request: Message) -> str:
    """Return the file that holds the answer: the innermost that was being imported, if any was."""
    importing = [frame for frame in request["stack"] if frame[2] == "<module>"]
    return next((frame[0] for frame in importing or request["stack"]), "")


def spelt_out(request: Message, reach: set[str]) -> Iterable[Message]:
    """Tell the variables that the project names from those at which a library only peeks."""
    kind = request["kind"]
    if kind == "environment":
        files = reach | {frame[0] for frame in request["stack"]}
        for name in sorted(denials.WITHHELD):
            if any(mentions(file, name) for file in files):
                yield {"kind": "variable", "what": name, "library": request["library"]}
    elif kind == "variable" and (request["peek"] or request["library"]):
        if any(mentions(file, request["what"]) for file in reach):
            yield request
        elif request["stack"]:
            yield {**request, "kind": "peek"}
    elif kind != "replaced":
        yield request


@functools.cache
def mentions(file: str, variable: str) -> bool:
    """Report whether a file names a variable in any case, or quotes a prefix such as SHOP_."""
    prefixes = [variable[: at + 1] for at, letter in enumerate(variable) if letter == "_"]
    quoted = "".join(f"""|["']{re.escape(prefix)}["'{{%]""" for prefix in prefixes)
    return bool(re.search(rf"\b{re.escape(variable)}\b{quoted}", source_of(file), re.IGNORECASE))


def concerns(request: Message, test: str, skipped: bool) -> bool:
    """Keep a request that only serves to skip some tests from the other tests of its file."""
    file, line, _ = next((f for f in request["stack"] if is_top(f)), ("", 0, ""))
    if not denials.is_test(file):
        return True
    for node in ast.walk(tree_of(file)):
        if any(spans(decorator, line) for decorator in getattr(node, "decorator_list", ())):
            return vars(node)["name"] in re.split(r"::|\[", test)
    for statement in tree_of(file).body:
        if spans(statement, line) and isinstance(statement, ast.Assign):
            return skipped or not only_skips(statement, file)
    return True


def is_top(frame: tuple[str, int, str]) -> bool:
    """Report whether a frame is the body of a module or of a test class."""
    return frame[2] == "<module>" or frame[2].startswith("Test")


def spans(node: ast.expr | ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def only_skips(assignment: ast.Assign, file: str) -> bool:
    def names_in(tree: ast.AST) -> list[ast.Name]:
        return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]

    calls = [node for node in ast.walk(tree_of(file)) if isinstance(node, ast.Call)]
    skips = [call for call in calls if "skip" in ast.unparse(call.func)]
    if assignment.value in skips:
        return True
    bound = {name.id for target in assignment.targets for name in names_in(target)}
    uses = {n for n in names_in(tree_of(file)) if n.id in bound and isinstance(n.ctx, ast.Load)}
    return bool(uses) and uses <= {name for call in skips for name in names_in(call)}


@functools.cache
def source_of(file: str) -> str:
    try:
        return Path(file).read_text(errors="replace")
    except OSError:
        return ""


@functools.cache
def tree_of(file: str) -> ast.Module:
    try:
        return ast.parse(source_of(file))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


@functools.cache
def names_imported(file: str) -> frozenset[str]:
    """Return the last part of each module name that a file may import, or that it quotes."""
    names: list[str] = []
    for node in ast.walk(tree_of(file)):
        if isinstance(node, ast.alias):
            names.append(node.name)
        elif isinstance(node, ast.ImportFrom):
            names.append(node.module or "")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.append(node.value[:200].partition(":")[0])
    return frozenset(part for name in names for part in name.split("."))


def imported_by(files: frozenset[str]) -> set[str]:
    """Return these files, and the project's loaded modules that they may import, at any depth."""
    modules: dict[str, set[str]] = {}
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is type(sys) else None
        if isinstance(file, str) and denials.is_own(file):
            modules.setdefault(name.rpartition(".")[2], set()).add(file)
    reached, waiting = set(files), list(files)
    while waiting:
        file = waiting.pop()
        found = {os.path.join(os.path.dirname(file), "__init__.py")}
        found.update(*(modules[name] for name in names_imported(file) & modules.keys()))
        waiting += found - reached
        reached |= found
    return reached
