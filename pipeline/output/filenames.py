"""The file names that commands use unless told otherwise, and those that Windows refuses."""

import re
import sys

INSTANCE_FILE = "initial_state.txt"
SOLUTION_FILE = "solution.txt"

ON_WINDOWS = sys.platform == "win32"
RESERVED_CHARACTER = r'[/\\:*?"<>|\x00-\x1f]'
_DEVICE = r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³])(?= *(\.|$))"


def local_name(name: str) -> str:
    """The nearest name that this system keeps as it is. Windows would drop a last dot or space."""
    if not ON_WINDOWS:
        return name
    return re.sub(_DEVICE, r"\1_", re.sub(rf"{RESERVED_CHARACTER}|[. ]$", "_", name))
