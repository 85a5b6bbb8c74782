"""`python -m pipeline`, which is the `pipeline` command."""

import os
import sys

if __name__ == "__main__":
    # `-m` searches the current folder first, where a user may keep a models.py or a solver.py.
    if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
        del sys.path[0]

    from pipeline.cli import main

    main()
