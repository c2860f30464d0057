"""Serves the project's modules from memory, edited or not, and never from a stale .pyc."""

from __future__ import annotations

import ast
import contextlib
import hashlib
import marshal
import os
import tempfile
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Callable

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from .limits import count_steps
from .project import ROOT, project_path

# Counting steps triples the time to compile a file, so longer ones are left to the clock.
_LONGEST_COUNTED_FILE = 20_000


class Loader:
    """Stands in for Python's own way from a source file to its code."""

    def __init__(self, before_project_code: Callable[[], None]) -> None:
        self._codes: dict[str, CodeType] = {}
        self._cache = tempfile.mkdtemp(prefix="code-")
        self.explained: set[str] = set()  # files whose failed assertions should show their values
        self.config: pytest.Config | None = None
        get_foreign_code = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = project_path(loader.path)
            if path is None:
                return get_foreign_code(loader, name)
            before_project_code()
            return self.code(path)

        SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]

    def code(self, path: str) -> CodeType:
        if path not in self._codes:
            with open(ROOT + path, "rb") as file:
                source = file.read()
            compiler = self._explaining if path in self.explained else self._cached
            self._codes[path] = compiler(ROOT + path, source)
        return self._codes[path]

    def serve(self, path: str, code: CodeType) -> None:
        """Makes later imports of a file run this code."""
        self._codes[path] = code

    def serve_source(self, path: str, source: str, counted: bool) -> None:
        program: str | ast.Module = source
        if counted and len(source) < _LONGEST_COUNTED_FILE:
            program = ast.parse(source, ROOT + path)
            count_steps(program)
        self.serve(path, compile(program, ROOT + path, "exec", dont_inherit=True))

    def _explaining(self, filename: str, source: bytes) -> CodeType:
        tree = ast.parse(source, filename)
        rewrite_asserts(tree, source, filename, self.config)
        return compile(tree, filename, "exec", dont_inherit=True)

    def _cached(self, filename: str, source: bytes) -> CodeType:
        """Keeps one version of each file, so that the cache does not grow with every save."""
        entry = os.path.join(self._cache, hashlib.sha1(os.fsencode(filename)).hexdigest())
        version = hashlib.sha1(source).digest()
        code: CodeType
        with contextlib.suppress(OSError, EOFError, ValueError), open(entry, "rb") as cached:
            if cached.read(len(version)) == version:
                code = marshal.loads(cached.read())
                return code
        code = compile(source, filename, "exec", dont_inherit=True)
        os.makedirs(self._cache, exist_ok=True)
        with open(entry, "wb") as fresh:
            fresh.write(version + marshal.dumps(code))
        return code
