"""Decode, encode and parse Python source for PatchPilot. One JSON request a line, one reply a line.

It runs isolated and never executes the source that it is given.
"""

from __future__ import annotations

import ast
import binascii
import io
import itertools
import json
import sys
import tokenize
import warnings

Reply = dict[str, object]
SYMBOLS = (ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context)


def decode(request: dict[str, str]) -> Reply:
    data = binascii.a2b_base64(request.get("data", ""))
    encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    return {"text": data.decode(encoding), "encoding": encoding}


def encode(request: dict[str, str]) -> Reply:
    data = request.get("text", "").encode(request["encoding"])
    return {"data": binascii.b2a_base64(data, newline=False).decode()}


def spell(value: object) -> str:
    return type(value).__name__ if isinstance(value, SYMBOLS) else str(value)


class Flattener:
    """Writes a tree as a list of numbers, parents first: far cheaper to read than nested JSON."""

    def __init__(self, text: str) -> None:
        self.offsets = [0, 0, *itertools.accumulate(map(len, text.encode().splitlines(True)))]
        self.words: dict[str, int] = {}
        self.numbers: list[int] = []

    def word(self, text: str) -> int:
        return self.words.setdefault(text, len(self.words))

    def add(self, node: ast.AST | None, field: str) -> None:
        attrs, children = split_fields(node)
        span = [0, 0, 0, 0]
        if hasattr(node, "lineno"):
            at = vars(node)
            first, last = at["lineno"], at["end_lineno"]
            start, end = self.offsets[first] + at["col_offset"], self.offsets[last]
            span = [first, last, start, end + at["end_col_offset"]]
        kind = type(node).__name__ if node else "None"
        self.numbers += [self.word(kind), self.word(field), *span, len(attrs), len(children)]
        for name, value in attrs:
            self.numbers += [self.word(name), self.word(value)]
        for name, child in children:
            self.add(child, name)


def split_fields(
    node: ast.AST | None,
) -> tuple[list[tuple[str, str]], list[tuple[str, ast.AST | None]]]:
    if isinstance(node, ast.Constant):
        text = node.value if isinstance(node.value, str) else repr(node.value)
        return [("type", type(node.value).__name__), ("value", text)], []
    attrs: list[tuple[str, str]] = []
    children: list[tuple[str, ast.AST | None]] = []
    for name, value in ast.iter_fields(node) if node else ():
        items = value if isinstance(value, list) else [] if value is None else [value]
        if items and isinstance(items[0], (str, int, *SYMBOLS)):
            attrs.append((name, ",".join(map(spell, items))))
        else:
            children += [(name, item) for item in items]
    return attrs, children


def check(request: dict[str, str]) -> Reply:
    try:
        compile(request.get("text", ""), "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"syntax": {"message": error.msg, "line": error.lineno, "column": error.offset}}
    except ValueError as error:  # a NUL byte, before Python 3.12
        return {"syntax": {"message": str(error), "line": 1}}
    return {}


def parse(request: dict[str, str]) -> Reply:
    complaint = check(request)
    if complaint:
        return complaint
    text = request.get("text", "")
    flat = Flattener(text)
    flat.add(ast.parse(text), "")
    return {"words": list(flat.words), "numbers": flat.numbers}


def serve() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20_000)
    verbs = {"decode": decode, "encode": encode, "check": check, "parse": parse}
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            reply = verbs[request["verb"]](request)
        except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError) as error:
            reply = {"error": str(error)}
        print(json.dumps(reply, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    serve()
