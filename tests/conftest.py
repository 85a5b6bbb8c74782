import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Cli

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_configure():
    """Under nohup or `&` these signals are ignored, and the commands under test would inherit that.

    A handler that does nothing keeps this process as deaf, and is reset in its children.
    """
    for name in ("SIGINT", "SIGHUP", "SIGTSTP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Tests never see the developer's own store or cache."""
    os.environ.pop("PIPELINE_DB", None)
    os.environ["PIPELINE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def cli(tmp_path):
    runner = Cli(tmp_path)
    yield runner
    runner.close()
