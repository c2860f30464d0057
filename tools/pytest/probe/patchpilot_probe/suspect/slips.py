"""Mistakes in a test that its exception proves, whatever the source does."""

from __future__ import annotations

import re

from patchpilot_probe.suspect.failure import Failure, source_of

LITERAL_AFTER_IS = re.compile(r"""\bis\s+[-\d"'\[{]""")


def slip(failure: Failure) -> str:
    """Return the mistake with its cure, or nothing."""
    message = failure.message
    if type(failure.error).__name__ == "FixtureLookupError":
        return undecorated_fixture(failure)
    if not failure.frames:
        lacks_self = f".{getattr(failure.item, 'originalname', '')}() takes 0 positional arguments"
        found = lacks_self[1:] in message
        return "the test is a method without self; add that parameter" if found else ""
    if not failure.raised_in_test():
        return ""
    if re.match(r"Failed: Fixture .* called directly|\w+: 'FixtureFunctionDefinition' ", message):
        return "a fixture is used without being requested; make it a parameter of the test"
    if re.match(r"AttributeError: .*(is not a valid assertion|start with 'assert')", message):
        return "the mock has no such assertion; correct its name"
    owner = type(getattr(failure.item, "instance", None)).__name__
    if message.startswith(f"AttributeError: '{owner}' object has no attribute 'assert"):
        return "the test's class has no such assertion; use a plain assert"
    if failure.comparison and LITERAL_AFTER_IS.search(failure.line):
        operator, actual, expected = failure.comparison
        if operator == "is" and type(actual) is type(expected) and actual == expected:
            return "the values are equal, but `is` asks for the same object; compare with =="
    return undefined_name(failure)


def undecorated_fixture(failure: Failure) -> str:
    name, path = vars(failure.error)["argname"], failure.item.path
    plain = re.compile(rf"(?m)^(?![ \t]*[@)]).*\n[ \t]*def {name}\(")
    for file in path, *(folder / "conftest.py" for folder in path.parents):
        if plain.search("\n" + source_of(str(file))):
            return f"{name}() in {file.name} is no fixture; decorate it with @pytest.fixture"
    return ""


def undefined_name(failure: Failure) -> str:
    found = re.match(r"NameError: name '(\w+)' is not defined", failure.message)
    if not found or failure.library_frames:
        return ""
    name, source = found[1], source_of(failure.frames[-1][0].f_code.co_filename)
    # The source may be what ought to supply the name, or what kept the test from binding it.
    if re.search(rf"import \*|\b(import|global|as) .*\b{name}\b|\b{name} =[^=]", source):
        return ""
    return f"the test's file never defines {name}; import it, or correct its spelling"
