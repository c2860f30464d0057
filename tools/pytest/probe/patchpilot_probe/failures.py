"""Describe an exception with the fields of report.Test."""

from __future__ import annotations

import traceback
from collections.abc import Iterable
from types import FrameType, TracebackType

from patchpilot_probe.channel import Message
from patchpilot_probe.redirect import in_copy

MAX_DETAIL = 6000
MAX_MESSAGE = 600
MAX_FRAMES = 100
KEPT_AT_EACH_END = 8  # of a traceback longer than that


class Hang(BaseException):
    """Raised into a test that will not end. It passes through `except Exception`."""

    def __init__(self, description: Message) -> None:
        super().__init__(description["message"])
        self.description = description


def describe(error: BaseException) -> Message:
    if isinstance(error, Hang):
        return error.description
    error = inside_doctest(error)
    frames = project_frames(traceback.walk_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and error.filename and (path := in_copy(error.filename)):
        frames.append({"path": path, "line": error.lineno or 1, "function": "<module>"})
    description = {"exception": type(error).__name__, "message": message(error), "frames": frames}
    if isinstance(error, MemoryError):
        description["cause"] = "crash"
    if isinstance(error, ModuleNotFoundError) and error.name:
        from patchpilot_probe.dependencies import is_third_party

        files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
        description["missing"] = error.name if is_third_party(error.name, files[-1]) else ""
    return description


def describe_import(error: BaseException) -> Message:
    """Describe why a file could not be collected, without pytest's own wrapping."""
    while type(error).__name__ in ("CollectError", "ConftestImportFailure") and error.__cause__:
        error = error.__cause__
    description = describe(error)
    if not description["frames"]:
        return description
    said = "".join(traceback.format_exception_only(type(error), error))
    return {"detail": bounded(stack_text(description["frames"]) + said), **description}


def conftest_of(failure: Message) -> str:
    paths: list[str] = [frame["path"] for frame in failure["frames"]]
    return next((path for path in paths if path.endswith("conftest.py")), "conftest.py")


def inside_doctest(error: BaseException) -> BaseException:
    name = type(error).__name__
    if name == "MultipleDoctestFailures":
        return inside_doctest(vars(error)["failures"][0])
    raised: BaseException = vars(error)["exc_info"][1] if name == "UnexpectedException" else error
    return raised


def message(error: BaseException) -> str:
    name, fields = type(error).__name__, vars(error)
    if name == "DocTestFailure":
        example, got = fields["example"], fields["got"].strip()
        return first_line(f"{example.source.strip()} gave {got!r}, not {example.want.strip()!r}")
    if name == "FixtureLookupError":
        return first_line(fields["msg"] or f"fixture {fields['argname']!r} not found")
    try:
        text = first_line(error.msg if isinstance(error, SyntaxError) else str(error))
    except Exception:  # the project's own __str__ may be what is broken
        text = ""
    if text.startswith("assert "):
        return text
    return f"{name}: {text}" if text else name


def project_frames(stack: Iterable[tuple[FrameType, int]]) -> list[Message]:
    frames = [
        {
            "path": path,
            "line": line or frame.f_code.co_firstlineno,
            "function": frame.f_code.co_name,
        }
        for frame, line in stack
        if (path := in_copy(frame.f_code.co_filename))
    ]
    if len(frames) > MAX_FRAMES:
        del frames[KEPT_AT_EACH_END:-KEPT_AT_EACH_END]
    return frames


def stack_text(frames: list[Message]) -> str:
    return "".join("{path}:{line}: in {function}\n".format_map(frame) for frame in frames)


def shorten(link: TracebackType | None) -> None:
    """Unlink the middle of a runaway recursion, which pytest would take a second to print."""
    links: list[TracebackType] = []
    while link:
        if links or in_copy(link.tb_frame.f_code.co_filename):  # pytest's own frames come first
            links.append(link)
        link = link.tb_next
    if len(links) > MAX_FRAMES:
        links[KEPT_AT_EACH_END - 1].tb_next = links[-KEPT_AT_EACH_END]


def free_locals(link: TracebackType) -> None:
    """Give back what a runaway test has piled up, so that the next one has room."""
    traceback.clear_frames(link)
    for frame, _ in traceback.walk_tb(link):
        len(frame.f_locals)  # before Python 3.13, this empties a copy that tracing left behind


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0][:MAX_MESSAGE]


def bounded(text: str) -> str:
    if len(text) <= MAX_DETAIL:
        return text
    # Cut at line ends where there are any, so as not to split a path that is yet to be shortened.
    head, tail = text[: MAX_DETAIL // 2], text[-MAX_DETAIL // 2 :]
    return (head.rpartition("\n")[0] or head) + "\n[...]\n" + (tail.partition("\n")[2] or tail)
