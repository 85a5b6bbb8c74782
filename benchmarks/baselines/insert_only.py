"""The least that any batch must do: read each file, hash it and insert a row. It solves nothing.

python insert_only.py FOLDER DATABASE
"""

import hashlib
import os
import sqlite3
import sys
from collections.abc import Iterator


def rows(root: str) -> Iterator[tuple[str, bytes, str]]:
    for folder, _, names in os.walk(root):
        for name in sorted(names):
            path = os.path.join(folder, name)
            with open(path, "rb") as file:
                data = file.read()
            yield path, hashlib.sha256(data).digest(), data.decode()


if __name__ == "__main__":
    connection = sqlite3.connect(sys.argv[2])
    with connection:
        connection.execute("CREATE TABLE files (path TEXT PRIMARY KEY, hash BLOB, text TEXT)")
        connection.executemany("INSERT INTO files VALUES (?, ?, ?)", rows(sys.argv[1]))
    connection.close()
