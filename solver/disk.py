"""What is kept on disk: the cache folder, and files that are never seen half written."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_DRAFT_NAME = 48  # Characters of the file's own name. More could pass the limit of 255 bytes.


def cache_folder() -> Path:
    """For what can be made again: distance tables, and builds of other revisions."""
    if chosen := os.environ.get("PIPELINE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("puzzle-pipeline", appauthor=False, opinion=False)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the path's place if the block ends well, and vanishes if not.

    `durable` waits for the disk first, so that not even a power cut leaves a part.
    """
    target = Path(os.path.realpath(path))  # Write through a link rather than replace it.
    draft = target.with_name(f".{target.name[:_DRAFT_NAME]}.{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):  # First, so that a private file's draft is too.
                shutil.copymode(target, draft)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def drafts(folder: Path, name: str = "") -> set[Path]:
    """Those that `replacing` is writing there or left when it was killed, for one name or any."""
    return set(folder.glob(f".{glob.escape(name[:_DRAFT_NAME])}*{'[0-9a-f]' * 12}.tmp"))
