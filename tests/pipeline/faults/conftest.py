import multiprocess
import pytest

START_METHODS = [name for name in ("fork", "spawn") if name in multiprocess.get_all_start_methods()]


@pytest.fixture(params=START_METHODS)
def start_method(request, cli):
    cli.env["PIPELINE_START_METHOD"] = request.param
    return request.param
