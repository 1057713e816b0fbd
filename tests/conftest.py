"""Shared fixtures, and what makes a run the same on any machine, at any hour and in any order."""

import os
import time
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from support import fresh_vault

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=60, **_COMMON)
settings.register_profile("ci", derandomize=True, max_examples=500, **_COMMON)
settings.register_profile("thorough", max_examples=2000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

if settings.default.derandomize:
    # Hypothesis also draws the literals of whichever modules have been imported. A test's examples
    # would then depend on the tests that ran before it, and no setting turns that off.
    providers._get_local_constants = lambda: providers._local_constants

# How the names begin of the variables that change what git, a terminal or a watcher does.
_PERSONAL_VARIABLES = (
    "COLUMNS",
    "EDITOR",
    "FORCE_COLOR",
    "GIT_",
    "LINES",
    "NO_COLOR",
    "TEXTUAL",
    "TTY_",
    "VISUAL",
    "WATCHFILES_",
)


def pytest_configure():
    """Set the environment before any test module is imported, since some read it at once."""
    for name in list(os.environ):
        if name.startswith(_PERSONAL_VARIABLES) and name != "GIT_EXEC_PATH":
            del os.environ[name]
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    if hasattr(time, "tzset"):
        # Late in the day, go six hours west, so that the date does not change during the run.
        os.environ["TZ"] = "UTC0" if datetime.now(UTC).hour < 20 else "CST6"
        time.tzset()


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """Keep every test away from the user's cache, and from the files that their git ignores."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VAULTDAG_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
        yield


@pytest.fixture
def vault():
    with fresh_vault() as folder:
        yield folder


@pytest.fixture
def settled(monkeypatch):
    """Let the cache trust files that the test has only just written."""
    monkeypatch.setattr("vaultdag.sources.files.SETTLING_NS", 0)
