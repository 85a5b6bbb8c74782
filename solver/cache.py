"""The folder for what can be made again: distance tables, and builds of other revisions."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("PIPELINE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("puzzle-pipeline", appauthor=False, opinion=False)
