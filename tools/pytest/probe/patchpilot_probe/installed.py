"""Say what the installed packages have in the place of a name. See domain.Query and Installed."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import json
import os
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

STANDARD = Path(sysconfig.get_path("stdlib"))
DEEPEST = 3  # parts in the name of a submodule, after the package's own
MOST_IMPORTS = 25
# Programs and tests, which do things when they are imported.
NOT_LIBRARY = re.compile(r"_.*|tests?|conftest|setup|idlelib|turtledemo|lib2to3|antigravity|this")
# The commonest standard modules that may have no source to read.
COMPILED = ("builtins", "math", "itertools", "time", "sys")


def load(module: str) -> ModuleType | None:
    try:
        return importlib.import_module(module)
    except (Exception, SystemExit):
        return None


def member(owner: object, name: str) -> Any:
    try:
        return getattr(owner, name)
    except Exception:  # a module's own __getattr__ may raise anything
        return None


def resolve(dotted: str) -> Any:
    owner, _, name = dotted.rpartition(".")
    found = member(resolve(owner), name) if owner else None
    return load(dotted) if found is None else found


def is_standard(module: str) -> bool:
    top = module.partition(".")[0]
    sources = (STANDARD / top, STANDARD / f"{top}.py")
    return top in COMPILED or any(source.exists() for source in sources)


def classes() -> list[type]:
    found: dict[int, type] = {id(object): object}
    pending: list[type] = [object]
    while pending:
        for child in type.__subclasses__(pending.pop()):
            if id(child) not in found:
                found[id(child)] = child
                pending.append(child)
    return list(found.values())


def mentioning(folder: Path, prefix: str, name: str, depth: int) -> Iterator[str]:
    """Yield the public modules in a folder that may offer a name, importing none of them."""
    offers = re.compile(rf"^(?:def |class )?{name}\b|import .*\b{name}\b|^ +{name}\b|\"{name}\"")
    for path in sorted(folder.iterdir()):
        if not path.stem.isidentifier() or NOT_LIBRARY.fullmatch(path.stem):
            continue
        source = path / "__init__.py" if path.is_dir() else path
        if source.suffix != ".py" or not source.exists():
            continue
        text = source.read_text(errors="replace")
        lines = (line for line in text.splitlines() if name in line)
        if "import *" in text or (name in text and any(map(offers.search, lines))):
            yield prefix + path.stem
        if path.is_dir() and depth > 1:
            yield from mentioning(path, f"{prefix}{path.stem}.", name, depth - 1)


def exports(module: ModuleType, name: str) -> bool:
    """Tell a module that offers a name from one that only imports it for its own use."""
    value = member(module, name)
    if value is None or isinstance(value, ModuleType):
        return False
    if "__all__" in vars(module):
        return name in module.__all__
    origin, own = str(member(value, "__module__") or module.__name__), module.__name__
    gathers = "__path__" in vars(module) and origin.partition(".")[0] == own.partition(".")[0]
    return gathers or origin.lstrip("_") == own or origin.startswith(own + ".")


def places(owner: str, name: str) -> Iterator[list[str]]:
    """Yield where to look for a name that a module lacks, from near to far."""
    top = owner.partition(".")[0]
    package = load(top)
    folders = member(package, "__path__") or ()
    inside = (mentioning(Path(folder), top + ".", name, DEEPEST) for folder in folders)
    yield [top, *(module for modules in inside for module in modules)]
    if package is None or is_standard(top):
        yield [*COMPILED, *mentioning(STANDARD, "", name, 1), "collections.abc"]
    else:  # a package may have handed the name over to one that it depends on
        yield [m for m in sys.modules if "." not in m and m[0] != "_" and not is_standard(m)]


def homes(owner: str, name: str) -> list[dict[str, Any]]:
    """Find the modules that offer a name, one for each different thing of that name."""
    old = resolve(owner)
    for modules in places(owner, name):
        modules.sort(key=lambda module: (not module.startswith(owner + "."), module.count(".")))
        found: dict[int, ModuleType] = {}
        for module in map(load, modules[:MOST_IMPORTS]):
            if module and exports(module, name):
                found.setdefault(id(member(module, name)), module)
        if found:
            return [
                {"module": new.__name__, "names": [name, *moved_with(old, new)]}
                for new in found.values()
            ]
    return []


def moved_with(old: object, new: ModuleType) -> list[str]:
    return [name for name in public(new) if exports(new, name) and member(old, name) is None]


def public(owner: object) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def parameters(callee: Any) -> list[str]:
    with contextlib.suppress(TypeError, ValueError):  # many compiled functions have no signature
        listed = inspect.signature(callee).parameters.values()
        by_name = (p for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
        return [p.name for p in by_name if p.name != "self"]
    return []


def answer(query: dict[str, Any]) -> dict[str, Any]:
    name, dotted, class_name = query["name"], query["owner"], query["class"]
    is_builtin = member(load("builtins"), class_name) is not None
    for module in query["imports"] or ():
        if not is_builtin or is_standard(module):
            resolve(module)
    known = [] if dotted and isinstance(resolve(dotted), ModuleType) else classes()
    if dotted:
        owner = resolve(dotted)
    elif class_name:
        owner = next((c for c in known if c.__name__ == class_name), None)
    else:
        owner = next((c for c in known if name in vars(c)), None)
    try:
        return {"found": True, "parameters": parameters(getattr(owner, name))}
    except Exception as error:
        said = str(error)
    is_module = dotted and (owner is None or isinstance(owner, ModuleType))
    return {
        "error": said,
        "members": public(owner),
        "homes": homes(dotted, name) if is_module else [],
        "elsewhere": not is_module and any(name in vars(c) for c in known),
    }


def main() -> None:
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # packages may print when they are imported
    warnings.simplefilter("ignore")
    json.dump(answer(json.loads(sys.argv[1])), channel)
    channel.close()
    os._exit(0)  # and may leave threads running


if __name__ == "__main__":
    main()
