"""One module a command. Each parses options, calls into `pipeline` and prints.

Libraries that are slow to import (SQLAlchemy, FastAPI, Matplotlib) are imported inside the command
that needs them, so that help and shell completion stay quick.
"""
