"""What the migrations make of an empty SQLite file. `make dump` saves it in migrations/."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from models.database import Access, Store
from models.database.sqlite import Sqlite
from models.database.upgrade import upgrade


def migrate(path):
    with Store(Sqlite(path, Access.CREATE), Access.CREATE) as store:
        upgrade(store)


def statements(path):
    with closing(sqlite3.connect(path)) as connection:
        _begin, *dumped, _commit = connection.iterdump()
    return [statement.replace(" \n", "\n").expandtabs(4) for statement in dumped]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        migrate(Path(folder, "empty.db"))
        print("-- Written by `make dump` from the migrations.")
        print(*statements(Path(folder, "empty.db")), sep="\n")
