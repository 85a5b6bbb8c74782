"""Bringing a new or older store to today's schema, all in one transaction."""

import sys
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from models.errors import StoreError
from models.store import Store


def upgrade(store: Store, history: str | None = None) -> None:
    """Run the migrations in the folder `history`, which is by default our own."""
    config = Config()
    config.set_main_option(
        "script_location", (history or str(files("migrations"))).replace("%", "%%")
    )
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]

    with store.explaining(), store.backend.engine.connect() as connection:
        on_sqlite = connection.dialect.name == "sqlite"
        if on_sqlite:
            # Altering a table there means copying it, and dropping the old one would cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.detach()  # So that nothing else ever writes without them.
        store.begin_writing(connection)
        revision = store.revision(connection)  # Another process may have got here first.
        if revision == known[0]:
            return
        if revision is not None and revision not in known:
            raise StoreError(
                f"{store.name} is from a newer version (schema {revision}); upgrade puzzle-pipeline"
            )
        backup = store.backend.back_up(revision) if revision else None
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        if on_sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StoreError(
                f"{store.name} is left as it was: upgrading would break its references"
            )
        connection.commit()
    if backup:
        print(f"Upgraded {store.name}. The old store is kept as {backup.name}.", file=sys.stderr)
