"""Kept apart from the rest so that catching it does not import SQLAlchemy."""


class StoreError(Exception):
    """The store cannot be used. The message names it, without any password, and gives the cause."""


class StoreBusy(StoreError):
    """Another process held the store for longer than we would wait."""
