"""Notice what code asks for that the sandbox may deny, even if it then swallows the error.

This runs at the start of each interpreter of a cold run, so it imports only what is loaded by then.
It calls `posix`, which tests do not mock. Whether a request really was denied is decided in Go.
"""

from __future__ import annotations

import os
import posix
import sys
from _thread import get_ident

from patchpilot_probe.redirect import COPY, PROBE, STDLIB, is_installed, path_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any

    Request = dict[str, Any]

WITHHELD = frozenset(path_list("PATCHPILOT_WITHHELD"))
SCRATCH = os.environ.get("PATCHPILOT_SCRATCH", "")
HOME = SCRATCH + "/home"
HIDDEN = tuple(path_list("PATCHPILOT_HIDDEN"))
LOG = "PATCHPILOT_REQUESTS"  # names the file in which other processes leave theirs
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
MAX_SCRIPT = 64 << 10
# These only pass a request on.
CARRIERS = ("os", "collections.abc", "_collections_abc", __name__)
# These save and restore the environment, or search it for settings of their own.
HOUSEKEEPERS = ("_pytest.", "unittest.mock", "mock.", "urllib.request", "subprocess")

listeners: dict[int, Callable[[Request], None]] = {}  # by process id, so that a fork has none
keepers: dict[tuple[str, CodeType], bool] = {}
busy: set[int] = set()
main_thread = get_ident()


def note(kind: str, what: str, **more: object) -> None:
    request = {"kind": kind, "what": what, **origin(sys._getframe(1)), **more}
    if listener := listeners.get(posix.getpid()):
        listener(request)
    elif log := os.environ.get(LOG):
        file = posix.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        posix.write(file, ascii(request).encode() + b"\n")
        posix.close(file)


def origin(frame: FrameType | None) -> Request:
    """Say which of the project's lines are behind a request, innermost first, and how directly."""
    stack: list[tuple[str, int, str]] = []
    library = at_import = kept = False
    while frame:
        code = frame.f_code
        if is_own(code.co_filename):
            stack.append((code.co_filename, frame.f_lineno, code.co_name))
            if (key := (code.co_filename, code)) not in keepers:  # code compares without its file
                keepers[key] = may_keep(code)
            kept = kept or keepers[key]
        elif not stack and not code.co_filename.startswith((PROBE, "<")):
            in_stdlib = code.co_filename.startswith(STDLIB) and not is_installed(code.co_filename)
            library = library or not in_stdlib
            at_import = at_import or code.co_name == "<module>"
        frame = frame.f_back
    if not stack and get_ident() != main_thread:
        at_import = False
    elif not stack:  # pytest or a plugin is acting for itself
        at_import = True
    return {"stack": stack, "library": library, "peek": at_import, "kept": kept}


def is_own(file: str) -> bool:
    return file.startswith(COPY + "/") and not is_installed(file)


def may_keep(code: CodeType) -> bool:
    """Report whether code may remember its answer for a later test."""
    from opcode import opmap

    if code.co_name == "<module>":
        return True
    if is_test(code.co_filename) or code.co_name == "__init__":  # its caller keeps the object
        return False
    stores = {opmap[name] for name in ("STORE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR")}
    lines = text_of(code.co_filename).splitlines()[code.co_firstlineno - 1 :]
    cached = any(line.lstrip().startswith("@") and "cache" in line for line in lines[:3])
    return cached or not stores.isdisjoint(code.co_code[::2])


def is_test(file: str) -> bool:
    name = file.rpartition("/")[2]
    return name.startswith(("test", "conftest")) or name.endswith("_test.py")


def text_of(path: str) -> str:
    """Return the start of a regular file, or nothing."""
    try:
        if posix.stat(path).st_mode & 0o170000 != 0o100000:
            return ""
        file = posix.open(path, os.O_RDONLY)
    except (OSError, ValueError):
        return ""
    try:
        return posix.read(file, MAX_SCRIPT).decode(errors="replace")
    finally:
        posix.close(file)


def quietly(observe: Callable[..., None], *args: Any) -> None:
    """Observe without being observed, and without ever changing how a test ends."""
    if (thread := get_ident()) in busy:
        return
    busy.add(thread)
    try:
        observe(*args)
    except Exception:  # an argument that the call itself is about to refuse
        pass
    finally:
        busy.discard(thread)


def caller() -> tuple[str, str, str]:
    """Return the module and file that use the environment, and the method that they called."""
    frame, method = sys._getframe(1), ""
    while frame.f_back and frame.f_globals.get("__name__") in CARRIERS:
        frame, method = frame.f_back, frame.f_code.co_name
    return frame.f_globals.get("__name__", ""), frame.f_code.co_filename, method


def on_variable(name: str) -> None:
    module, file, method = caller()
    if module == "_pytest.monkeypatch" or (method in ("pop", "setdefault") and is_test(file)):
        note("replaced", name)
    elif "PATCHPILOT_WITHHELD" in os.environ:  # or else the test has cleared the environment
        note("variable", name)


def on_environment() -> None:
    if not caller()[0].startswith(HOUSEKEEPERS):
        note("environment", "")


def absolute(path: Any) -> str:
    name = os.fsdecode(path)
    return name if name.startswith("/") else posix.getcwd() + "/" + name


def on_read(path: Any) -> None:
    name = "" if isinstance(path, int) else os.fsdecode(path)
    if name.startswith(HIDDEN) or (name.startswith(HOME) and not posix.access(name, os.F_OK)):
        note("read", name)


def on_list(path: Any) -> None:
    if path and not isinstance(path, int) and os.fsdecode(path).startswith(HOME):
        note("list", os.fsdecode(path))


def on_write(path: Any, folder: int | None = None) -> None:
    if isinstance(path, int) or folder not in (None, -1):
        return
    name = existing = absolute(path)
    if name.startswith(HOME) and not posix.access(name.rpartition("/")[0], os.F_OK):
        note("read", name.rpartition("/")[0])
    if name.startswith((SCRATCH, "/dev/")) or "/__pycache__" in name:
        return
    while not posix.access(existing or "/", os.F_OK):
        existing = existing.rpartition("/")[0]
    note("write", name, read_only=bool(posix.statvfs(existing or "/").f_flag & os.ST_RDONLY))


def on_open(path: Any, _mode: object, flags: int) -> None:
    if not flags & os.O_TRUNC:
        on_read(path)
    if flags & WRITING:
        on_write(path)


def on_mkdir(path: Any, _mode: int, folder: int) -> None:
    if not posix.access(path, os.F_OK):
        on_write(path, folder)


def on_change(path: Any, folder: int | None = None) -> None:
    if posix.access(path, os.F_OK):
        on_write(path, folder)


def on_database(database: Any) -> None:
    name, _, options = os.fsdecode(database).removeprefix("file:").partition("?")
    name = name[2:] if name.startswith("///") else name
    if name not in ("", ":memory:") and "mode=memory" not in options:
        on_read(name)
        if "mode=ro" not in options and "immutable=1" not in options:
            on_write(name)


def on_connect(_socket: object, address: Any) -> None:
    if isinstance(address, tuple):
        note("connect", os.fsdecode(address[0]), port=address[1])
    elif address:
        name = os.fsdecode(address)
        note("socket", "@" + name[1:] if name.startswith("\0") else absolute(name))


def on_lookup(host: Any, *_: object) -> None:
    if host:
        note("lookup", os.fsdecode(host))


def on_spawn(command: Any) -> None:
    """Another program cannot be watched, but its arguments and its script say what it will want."""
    import re

    listed = [command] if isinstance(command, (str, bytes, os.PathLike)) else command
    words = [os.fsdecode(word) for word in listed]
    if len(words) > 2 and words[1] == "-c":
        words += words[2].split()
    scripts = [text_of(word) for word in words[:20] if not word.endswith(".py")]
    text = " ".join(words + [script for script in scripts if script.startswith("#!")])
    text += " ".join(text_of(word) for word in words[:20] if word.endswith(".sh"))
    for name in WITHHELD.intersection(re.findall(r"\w+", text)):
        note("variable", name)
    for rest in re.findall(
        rf"""(?:~|\$HOME|\${{HOME}}|{re.escape(HOME)})"?(/[^\s'";|&)]+)""", text
    ):
        on_read(HOME + rest)
    for port in re.findall(r"(?:localhost|127\.0\.0\.1)[:/ ](\d+)", text):
        note("connect", "127.0.0.1", port=int(port))
    for target in re.findall(r""">\s*["']?(/[^\s'";|&)]+)""", text):
        on_write(target)


OBSERVERS: dict[str, Callable[..., None]] = {
    "open": on_open,
    "os.listdir": on_list,
    "os.scandir": on_list,
    "os.mkdir": on_mkdir,
    "os.remove": on_change,
    "os.rmdir": on_change,
    "shutil.rmtree": on_change,
    "os.chmod": lambda path, _mode, folder: on_change(path, folder),
    "os.utime": lambda path, _times, _ns, folder: on_change(path, folder),
    "os.truncate": lambda path, _size: on_change(path),
    "os.rename": lambda _old, new, _source, folder: on_write(new, folder),
    "os.link": lambda _old, new, _source, folder: on_write(new, folder),
    "os.symlink": lambda _old, new, folder: on_write(new, folder),
    "sqlite3.connect": on_database,
    "socket.connect": on_connect,
    "socket.sendto": on_connect,
    "socket.getaddrinfo": on_lookup,
    "socket.gethostbyname": on_lookup,
    "subprocess.Popen": lambda _program, command, *_: on_spawn(command),
    "os.posix_spawn": lambda _program, command, _env: on_spawn(command),
    "os.system": lambda command: on_spawn(["sh", "-c", command]),
}


def hear(event: str, args: tuple[Any, ...]) -> None:
    if event in OBSERVERS:
        quietly(OBSERVERS[event], *args)


class Watched:
    """Stands in for a function that raises no audit event. Like a builtin, it binds to no class."""

    def __init__(self, name: str) -> None:
        self.__name__, self.__wrapped__ = name, getattr(os, name)
        for abilities in os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks:
            if self.__wrapped__ in abilities:
                abilities.add(self)
        if self.__wrapped__ in os.supports_effective_ids:
            os.supports_effective_ids.add(self)

    def __call__(self, path: Any, *args: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        quietly(on_read, path)
        return self.__wrapped__(path, *args, **options)


def watch_environment() -> None:
    environ: Any = type(os.environ)
    get, iterate = environ.__getitem__, environ.__iter__
    names = {spelling: name for name in WITHHELD for spelling in (name, os.fsencode(name))}

    def __getitem__(self: Any, key: Any) -> Any:
        __tracebackhide__ = True
        try:
            return get(self, key)
        except KeyError:
            if key in names:
                quietly(on_variable, names[key])
            raise

    def __iter__(self: Any) -> Iterator[Any]:
        quietly(on_environment)
        keys: Iterator[Any] = iterate(self)
        return keys

    environ.__getitem__, environ.__iter__ = __getitem__, __iter__


def install() -> None:
    if WITHHELD:
        watch_environment()
    for name in "stat", "access":
        setattr(os, name, Watched(name))
    sys.addaudithook(hear)
