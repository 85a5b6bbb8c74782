import pytest

from models.database import Access, open_store


@pytest.fixture
def store(tmp_path):
    """The one that the `cli` fixture's commands use."""
    with open_store(str(tmp_path / "results.db"), Access.CREATE) as opened:
        yield opened
