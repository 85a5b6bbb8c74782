"""Instances: each one-line form is stored once, under an id that never changes."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from sqlalchemy import Connection, select

from models.database.bulk import AnyRow, insert_columns, new_ids, select_among
from models.records import SourceRow, source_label
from models.tables import instances


def digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def identify(connection: Connection, found: Iterable[SourceRow]) -> tuple[dict[str, int], range]:
    """The id of each one-line form that these sources hold, and the ids that are new.

    Those not yet stored are stored, in the order given.
    """
    origins: dict[str, str] = {}
    for path, line, _, text, _, _ in found:
        if text and text not in origins:
            origins[text] = source_label(path, line)
    digests = {text: digest(text) for text in origins}
    known = "SELECT text, id FROM instances WHERE digest IN (?)"
    rows = select_among(connection, known, sorted(digests.values()))  # In the index's order.
    ids: dict[str, int] = dict(map(tuple, rows))
    new = [text for text in origins if text not in ids]
    fresh = new_ids(connection, instances, len(new))
    ids.update(zip(new, fresh, strict=True))
    insert_columns(
        connection,
        instances,
        id=fresh,
        puzzle=[text.partition(" ")[0] for text in new],
        text=new,
        digest=[digests[text] for text in new],
        origin=[origins[text] for text in new],
    )
    return ids, fresh


def texts_of(connection: Connection, ids: Sequence[int]) -> list[tuple[int, str]]:
    """The id and one-line form of those that are still stored, in the order given."""
    query = "SELECT id, text FROM instances WHERE id IN (?)"
    texts: dict[int, str] = dict(map(tuple, select_among(connection, query, ids)))
    return [(id, texts[id]) for id in ids if id in texts]


def find_instance(connection: Connection, id: int) -> AnyRow | None:
    return connection.execute(select(instances).filter_by(id=id)).first()
