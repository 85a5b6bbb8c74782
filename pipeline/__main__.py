"""`python -m pipeline`, which is the `pipeline` command."""

import os
import sys

if __name__ == "__main__":
    # `-m` searches the current folder first, where a user may keep a models.py or a solver.py.
    ours = os.path.dirname(os.path.dirname(__file__))
    if not sys.flags.safe_path and sys.path[0] == os.getcwd() != ours:
        del sys.path[0]

    from pipeline.cli import main

    main()
