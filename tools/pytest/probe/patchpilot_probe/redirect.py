"""Make every route to the project's modules lead to the copy.

This runs at the start of each interpreter, so it imports only what is loaded by then.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

    from _typeshed.importlib import PathEntryFinderProtocol


def path_list(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


PROJECT = os.environ.get("PATCHPILOT_PROJECT", "")
COPY = os.environ.get("PATCHPILOT_COPY", "")
PROBE = os.path.dirname(os.path.dirname(__file__))
STDLIB = os.path.dirname(os.__file__)
PACKAGE_ROOTS = path_list("PATCHPILOT_PACKAGE_ROOTS")


def is_installed(path: str) -> bool:
    return "/site-packages" in path or "/dist-packages" in path


def in_copy(path: str) -> str | None:
    """Return a file's path relative to the copy, if it lies there."""
    if path.startswith("<"):  # <string>, <frozen os> and the like
        return None
    path = os.path.normpath(os.path.join(COPY, path))
    return path[len(COPY) + 1 :] if path.startswith(COPY + os.sep) else None


def in_project(path: str) -> bool:
    """Report whether a path is the project's, in any letter case that the disk accepts."""
    start = (path + os.sep)[: len(PROJECT) + 1]
    if start == PROJECT + os.sep:
        return True
    alike = start.lower() == PROJECT.lower() + os.sep
    return alike and os.path.exists(start) and os.path.samefile(start, PROJECT)


def moved(path: str) -> str:
    """Return the copy's counterpart of a path in the project, and any other path as it is."""
    if not os.path.isabs(path) or is_installed(path) or path.startswith((COPY, PROBE, STDLIB)):
        return path
    real = os.path.realpath(path)
    if not in_project(real):
        return path
    counterpart = COPY + real[len(PROJECT) :]
    # What the copy only links to, such as an environment, is no part of it.
    linked = os.path.realpath(counterpart) == real
    return counterpart if os.path.exists(counterpart) and not linked else path


def path_hook(entry: str) -> PathEntryFinderProtocol:
    """Serve a folder of the project that joins sys.path later, as from pytest's `pythonpath`."""
    counterpart = moved(entry)
    if counterpart != entry:
        for hook in sys.path_hooks:
            try:
                return hook(counterpart)
            except ImportError:
                continue
    raise ImportError(entry)


class Redirector:
    """Asks the finders behind it, and corrects answers that lead to the project or to its twin."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec:
                return corrected(spec)
        return None


def corrected(spec: ModuleSpec) -> ModuleSpec:
    if not spec.has_location or not spec.origin:
        return spec
    if is_installed(spec.origin):
        return instead_of_twin(spec)
    origin = moved(spec.origin)
    if origin == spec.origin:
        return spec
    from importlib.util import spec_from_file_location

    return spec_from_file_location(spec.name, origin) or spec


def instead_of_twin(twin: ModuleSpec) -> ModuleSpec:
    """Prefer the copy's own module to an installed one of the same name."""
    parent = twin.name.split(".")[:-1]
    if parent and getattr(sys.modules.get(".".join(parent)), "__file__", None):
        return twin  # the choice was made for its package; only a namespace leaves it open
    folders = [os.path.join(root, *parent) for root in PACKAGE_ROOTS]
    own = PathFinder.find_spec(twin.name, folders)
    if not own or not own.has_location:
        return twin
    if own.submodule_search_locations:
        # Compiled and generated modules may exist only where the package was installed.
        own.submodule_search_locations += twin.submodule_search_locations or []
    return own


def install() -> None:
    if not COPY:
        return
    sys.path[:] = map(moved, sys.path)
    source = os.path.join(COPY, "src")
    if source in PACKAGE_ROOTS and source not in sys.path:
        sys.path.append(source)  # a src layout that is not installed
    sys.path_hooks.insert(0, path_hook)
    sys.meta_path.insert(0, Redirector())


def run_hidden_sitecustomize(ours: ModuleType) -> None:
    """Run the sitecustomize module that Python would have run, had ours not come first."""
    spec = PathFinder.find_spec(ours.__name__, [entry for entry in sys.path if entry != PROBE])
    if spec and spec.loader:
        ours.__file__, ours.__spec__ = spec.origin, spec
        spec.loader.exec_module(ours)


def strays() -> list[str]:
    """Return the modules that were loaded from the project itself, despite all this."""
    files = set()
    for module in list(sys.modules.values()):
        if type(module) is type(sys):  # a lazy module would load if it were looked at
            file = vars(module).get("__file__")
            if isinstance(file, str) and in_project(file):
                files.add(in_copy(moved(file)))
    return sorted(filter(None, files))
