"""Reaching a store: opening it, SQLite and PostgreSQL, transactions and upgrades.

`open_store` gives a `Store`, in whose transactions every query runs. What differs between the two
databases is behind its `Backend`.
"""

from sqlalchemy import Connection

from models.database.backend import Access
from models.database.opening import open_store
from models.database.store import Store

__all__ = ["Access", "Connection", "Store", "open_store"]
