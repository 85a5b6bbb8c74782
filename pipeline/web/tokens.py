"""The secret that keeps this machine's other users out of the server."""

import os
import re
import secrets
from pathlib import Path

from filelock import FileLock

from pipeline.output.terminal import say
from pipeline.web.progress import LOCK_SECONDS, data_folder


def users_token() -> str:
    """The same at every start, so that bookmarks last, unless others may have seen it."""
    path, fresh = data_folder() / "token", secrets.token_urlsafe(32)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=LOCK_SECONDS):
            if _is_private(path) and re.fullmatch(
                rb"[\w-]{32,}", kept := path.read_bytes().strip()
            ):
                return kept.decode()
            path.unlink(missing_ok=True)
            path.touch(0o600, exist_ok=False)
            path.write_text(fresh)
    except OSError as error:
        say(f"warning: this address will not outlast the server: {path}: {error.strerror or error}")
    return fresh


def _is_private(path: Path) -> bool:
    if not path.is_file():
        return False
    facts = path.stat()  # Windows has no such bits, and keeps a user's folders private.
    return os.name == "nt" or (facts.st_uid == os.geteuid() and not facts.st_mode & 0o077)
