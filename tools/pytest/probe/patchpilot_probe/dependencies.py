"""Tell a package that is not installed from an import that is misspelt."""

from __future__ import annotations

import difflib
import functools
import pkgutil
import re
import sys
from pathlib import Path

from patchpilot_probe.redirect import COPY, in_copy

DECLARATIONS = ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "tox.ini", "*requirements*")
# Well-known packages whose names are a slip of the finger away from a standard module's.
LOOK_ALIKES = {"httpx", "lxml", "orjson", "psutil", "tomli", "ujson", "json5", "pyarrow"}
# Standard modules, by the Python that dropped them. Code that imports one is out of date.
REMOVED = {
    (3, 9): "dummy_threading",
    (3, 10): "formatter parser symbol",
    (3, 11): "binhex",
    (3, 12): "asynchat asyncore distutils imp smtpd",
    (3, 13): "aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nis nntplib ossaudiodev "
    "pipes sndhdr spwd sunau telnetlib uu xdrlib",
    (3, 15): "sre_compile sre_constants sre_parse",
}


@functools.cache
def is_third_party(module: str, importer: str) -> bool:
    """Report whether a module that a file did not find is one that pip should bring."""
    top = module.partition(".")[0]
    own = {part for file in Path(COPY).rglob("*.py") for part in (file.stem, file.parent.name)}
    if top in own or getattr(sys.modules.get(top), "__file__", None):
        return False
    if was_removed(top):
        # No patch reaches a library's import. PyPI has copies, with names like standard-cgi.
        return not in_copy(importer) or is_declared(f"standard_{top}")
    if top in LOOK_ALIKES or is_declared(top):
        return True
    known = own | {*sys.builtin_module_names, *(found.name for found in pkgutil.iter_modules())}
    return not any(is_slip(top, name) for name in known if not name.startswith("_"))


def was_removed(module: str) -> bool:
    gone = (names for version, names in REMOVED.items() if sys.version_info >= version)
    return any(module in names.split() for names in gone)


def is_slip(written: str, meant: str) -> bool:
    if abs(len(written) - len(meant)) > 1:
        return False
    written, meant = written.lower(), meant.lower()
    swapped = sorted(written) == sorted(meant) and sum(map(str.__ne__, written, meant)) == 2
    return swapped or difflib.SequenceMatcher(None, written, meant).ratio() >= 0.8


def is_declared(package: str) -> bool:
    mention = re.compile(rb"(?i)(?<![\w-])%b(?![\w-])" % package.encode().replace(b"_", b"[-_]"))
    files = (file for pattern in DECLARATIONS for file in Path(COPY).glob(pattern))
    return any(file.is_file() and mention.search(file.read_bytes()) for file in files)
