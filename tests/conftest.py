import os

import pytest
from hypothesis import HealthCheck, settings
from support import fresh_vault

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=60, **_COMMON)
settings.register_profile("ci", derandomize=True, max_examples=500, **_COMMON)
settings.register_profile("thorough", max_examples=2000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def vault():
    with fresh_vault() as folder:
        yield folder


@pytest.fixture
def settled(monkeypatch):
    """Let the cache trust files that the test has only just written."""
    monkeypatch.setattr("vaultdag.sources.files.SETTLING_NS", 0)
