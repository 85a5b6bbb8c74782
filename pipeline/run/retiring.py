"""Dropping the rows of files that have gone from a folder. Their instances and attempts stay."""

import os
from collections.abc import Callable

from models.database import Store
from models.paths import real_paths
from models.queries import source_rows
from models.records import storable

_FILES_A_WRITE = 4000


def retire_missing(store: Store, folder: str, files_read: int, pulse: Callable[[], None]) -> int:
    """Returns how many. A file that was only left out, as by --exclude, keeps its rows."""
    folder = storable(folder)
    if store.read(source_rows.count_files, folder) == files_read:
        return 0
    gone = store.read(lambda c: [*filter(_is_gone, source_rows.files_under(c, folder))])
    for at in range(0, len(gone), _FILES_A_WRITE):
        store.write(source_rows.retire, gone[at : at + _FILES_A_WRITE])
        pulse()
    return len(gone)


def _is_gone(stored: str) -> bool:
    return all(map(_is_no_file, real_paths(stored)))


def _is_no_file(path: str) -> bool:
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False  # A folder that is closed to us today may still hold it.
    # A folder has a row only while it cannot be walked, and a link may be a loop.
    return not os.path.islink(path) and os.path.isdir(path) and os.access(path, os.R_OK)
