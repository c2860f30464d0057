"""The pytest plugin of a cold run. It stays this small because pytest parses it at every start.

PYTEST_DONT_REWRITE
"""

import pytest

from patchpilot_probe.reporter import Reporter
from patchpilot_probe.suspect.plugin import plugin


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    # The one hook that is called before the first conftest file is imported.
    pluginmanager.register(Reporter(), "patchpilot-reporter")
    pluginmanager.register(plugin(), "patchpilot-suspect")  # later, so it sees the description
