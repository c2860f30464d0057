"""Set-up and tear-down functions that pytest never calls."""

from __future__ import annotations

import difflib
import functools
import inspect
import re
import unittest
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, NamedTuple

import pytest

from patchpilot_probe.redirect import in_copy
from patchpilot_probe.suspect.failure import mentions, source_of

IN_MODULE = (
    *("setup_function", "teardown_function", "setup_module", "teardown_module"),
    *("setUpModule", "tearDownModule"),
)
IN_CLASS = ("setup_method", "teardown_method", "setup_class", "teardown_class")
IN_TEST_CASE = ("setUp", "tearDown", "setUpClass", "tearDownClass")
CALLED_BY_FRAMEWORKS = ("asyncSetUp", "asyncTearDown", "setUpTestData")
SETS_UP = re.compile(r"set_?up|before|reset|init|prepare|fresh|cl(ear|ean)(?!_?up)")
TEARS_DOWN = re.compile(r"tear_?down|after|clean_?up")


class Uncalled(NamedTuple):
    name: str
    function: Callable[..., Any]  # bound, if it is a method
    proper_name: str  # under which pytest would call it; empty for what is written as a fixture
    is_fixture: bool = False  # but no test requests it

    def tears_down(self) -> bool:
        return self.proper_name.startswith("tear")

    def call(self, item: pytest.Function) -> None:
        """The cure: do what pytest would, had the function its proper name or its decorator."""
        if self.is_fixture:
            item._request.getfixturevalue(self.name)
            return
        supplied = {
            "method": item.obj,
            "function": item.obj,
            "module": item.module,
            "cls": item.cls,
        }
        arguments = [
            supplied[name] if name in supplied else item._request.getfixturevalue(name)
            for name, parameter in inspect.signature(self.function).parameters.items()
            if parameter.default is parameter.empty
        ]
        result = self.function(*arguments)
        if inspect.isgenerator(result):
            next(result)
            item.addfinalizer(lambda: next(result, None))

    def explain(self) -> str:
        cure = f"name it {self.proper_name}"
        if not self.proper_name:
            cure = "decorate it with @pytest.fixture(autouse=True)"
        return f"{self.name}() is never called by pytest; {cure}"


def uncalled(item: pytest.Item) -> Iterator[Uncalled]:
    if not isinstance(item, pytest.Function):
        return
    nose = ("setup", "teardown") if item.config.pluginmanager.has_plugin("nose") else ()
    for name, value in list(vars(item.module).items()):
        if name not in IN_MODULE + nose and is_candidate(item, name, value):
            yield from classify(name, value, IN_MODULE[:4])
    proper = IN_TEST_CASE if isinstance(item.instance, unittest.TestCase) else IN_CLASS
    called = IN_CLASS + proper + CALLED_BY_FRAMEWORKS + nose
    bases = item.cls.__mro__ if item.cls else ()
    members = {name: value for base in reversed(bases) for name, value in vars(base).items()}
    for name, value in {**vars(item.module), **members}.items():
        if is_unrequested(item, name):
            yield Uncalled(name, value, "", is_fixture=True)
    for name, value in members.items():
        # A library's base class may call a method by any name that it defines itself.
        hooked = any(name in vars(base) and not is_own(base) for base in bases)
        function = value.__func__ if isinstance(value, classmethod) else value
        if name not in called and not hooked and is_candidate(item, name, function):
            yield from classify(name, getattr(item.instance, name), proper)


def is_unrequested(item: pytest.Function, name: str) -> bool:
    """Report whether this is a fixture that is named like a set-up, and lacks `autouse`."""
    if name in item.fixturenames or not SETS_UP.match(name.lower().strip("_")):
        return False
    source = source_of(str(item.path))
    defined = re.search(rf"@(pytest\.)?fixture.*\n\s*def {name}\(", source)
    return bool(defined) and mentions(source, name) == mentions(source, f"def {name}")


def is_own(base: type) -> bool:
    return bool(in_copy(getattr(inspect.getmodule(base), "__file__", "<built-in>")))


def is_candidate(item: pytest.Function, name: str, value: object) -> bool:
    """Report whether this is a plain function of the tests that nothing refers to."""
    if type(value) is not FunctionType or name.startswith(("test", "pytest_", "__")):
        return False
    file = value.__code__.co_filename
    # A base class in another file has helpers for other tests, so there the name must be telling.
    inherited = (
        "." in value.__qualname__ and in_copy(file) and name.lower() in ("setup", "teardown")
    )
    if hasattr(value, "__wrapped__") or not (file == str(item.path) or inherited):
        return False
    use = re.compile(rf"(?m)^[^#\n]*(self\.|cls\.|(?<!def )(?<![.\w])){name}([(),\]}}]|$)")
    return not any(use.search(source_of(path)) for path in {file, str(item.path)})


def classify(name: str, function: Any, proper: tuple[str, ...]) -> Iterator[Uncalled]:
    """`proper` names the set-up and tear-down of one test, then those of its class or module."""
    if inspect.iscoroutinefunction(function):
        return
    plain = name.lower().strip("_")
    parameters = {*inspect.signature(function).parameters} - {"method", "function", "module", "cls"}
    is_wide = bool(re.search("class|module|all$", plain))
    sets_up = SETS_UP.match(plain) or resembles(plain, "setup") or assigns_to_self(function)
    if inspect.isgeneratorfunction(function) or sets_up and parameters:
        yield Uncalled(name, function, "")
    elif TEARS_DOWN.match(plain) or resembles(plain, "teardown"):
        yield Uncalled(name, function, proper[1 + 2 * is_wide])
    elif sets_up:
        yield Uncalled(name, function, proper[2 * is_wide])


def resembles(name: str, word: str) -> bool:
    return difflib.SequenceMatcher(None, name.replace("_", "")[: len(word)], word).ratio() >= 0.8


def assigns_to_self(function: Any) -> bool:
    return bool(re.search(r"(?m)^\s*(self|cls)\.\w+(: .*)? = ", inspect.getsource(function)))


def cure(item: pytest.Function, functions: list[Uncalled]) -> None:
    for function in functions:
        if function.tears_down():
            item.addfinalizer(functools.partial(function.call, item))
        else:
            function.call(item)
