"""Knowing which of our transactions a server has kept.

Each writer numbers its transactions, and each transaction stores its own number. That settles a
commit whose answer was lost. It also shows up a server that comes back without commits that it had
confirmed, as a lagging standby does: the ids that we hold may then be other instances'.
"""

from threading import local
from uuid import uuid4

from sqlalchemy import Connection, select

from models.errors import StoreError
from models.tables import receipts

_LOST = "lost writes that it had confirmed"
_UNCONFIRMED = "kept a write that it never confirmed"


class Receipts(local):
    """Each thread is a writer of its own."""

    def __init__(self, store_name: str) -> None:
        self._store_name, self._writer, self._confirmed = store_name, uuid4().hex, 0

    def add(self, connection: Connection) -> None:
        """Number the transaction in hand."""
        from sqlalchemy.dialects.postgresql import insert  # Slow to load, and SQLite needs none.

        first = insert(receipts).values(writer=self._writer, number=1)
        next_one = first.on_conflict_do_update(
            index_elements=["writer"], set_={"number": receipts.c.number + 1}
        )
        number: int = connection.execute(next_one.returning(receipts.c.number)).scalar_one()
        if number != self._confirmed + 1:
            fault = _LOST if number <= self._confirmed else _UNCONFIRMED
            raise StoreError(
                f"cannot use {self._store_name}: its server has {fault}; run the same command again"
            )

    def confirm(self) -> None:
        self._confirmed += 1

    def has_latest(self, connection: Connection) -> bool:
        """Whether the store holds the transaction that has yet to be confirmed."""
        mine = select(receipts.c.number).filter_by(writer=self._writer)
        return bool(connection.scalar(mine) == self._confirmed + 1)
