"""The views that docs/store.md describes, and the SQL that the queries share with them.

They hold no data, so each upgrade defines them afresh. PostgreSQL keeps a view's grants, and lets
it gain columns only at the end.
"""

from sqlalchemy import Connection

RESULT_OF = """(
    SELECT its.id FROM attempts AS its WHERE its.instance_id = {} AND its.standing > 0
    ORDER BY its.standing DESC, its.id DESC LIMIT 1
)"""
"""The id of the attempt that is an instance's result. Format it with the instance's."""

IS_RESULT = """e.id = (
    SELECT its.id FROM explorations AS its
    WHERE its.instance_id = e.instance_id AND its.origin = e.origin
      AND coalesce(its.plugin_hash, '') = (
        SELECT coalesce(plugin_hash, '') FROM explorations
        WHERE instance_id = e.instance_id ORDER BY id DESC LIMIT 1
      )
    ORDER BY its.status = 'explored' DESC, its.id DESC LIMIT 1
)"""
"""True of the exploration `e` if it is a result."""

IS_LISTED = """NOT EXISTS (
    SELECT 1 FROM sources AS twin
    WHERE twin.path = sources.path AND twin.line = sources.line AND twin.host < sources.host
      AND (twin.instance_id = sources.instance_id OR twin.message = sources.message)
)"""
"""True of just one of the sources that several machines have read alike, as on a shared disk."""

_LABEL = "CASE WHEN line = 0 THEN path ELSE path || ':' || CAST(line AS TEXT) END"
_RESULTS = f"""
SELECT i.id, i.puzzle, i.text AS instance, {_LABEL} AS source,
       a.status, a.length, a.seconds, a.cpu_seconds, a.states, a.peak_memory, a.engine,
       a.run_id AS run, a.message, p.moves
FROM sources
JOIN instances AS i ON i.id = sources.instance_id
JOIN attempts AS a ON a.id = {RESULT_OF.format("i.id")}
LEFT JOIN solutions AS p ON p.instance_id = i.id AND p.number = a.solution_number
WHERE {IS_LISTED}
UNION ALL
SELECT NULL, puzzle, NULL, {_LABEL},
       'invalid', NULL, NULL, NULL, NULL, NULL, NULL, run_id, message, NULL
FROM sources WHERE instance_id IS NULL AND {IS_LISTED}
"""

# No join: until PostgreSQL has analysed a new batch, it would pair every row with every other.
_SPACES = f"""
SELECT e.instance_id AS id,
       (SELECT puzzle FROM instances WHERE id = e.instance_id) AS puzzle,
       (SELECT text FROM instances WHERE id = e.instance_id) AS instance, e.origin, e.status,
       CAST(e.states AS NUMERIC) AS states, e.depth, e.length, CAST(e.dead AS NUMERIC) AS dead,
       e.solutions, e.layers, e.farthest, e.seconds, e.run_id AS run, e.message
FROM explorations AS e WHERE {IS_RESULT}
"""

_LAYERS = {
    "sqlite": """
        SELECT s.id, s.puzzle, s.instance, s.origin, l.key AS distance, l.value AS states
        FROM spaces AS s, json_each(s.layers) AS l
    """,
    "postgresql": """
        SELECT s.id, s.puzzle, s.instance, s.origin,
               l.n - 1 AS distance, CAST(l.size AS NUMERIC) AS states
        FROM spaces AS s,
             json_array_elements_text(CAST(s.layers AS JSON)) WITH ORDINALITY AS l(size, n)
    """,
}


def define_views(connection: Connection) -> None:
    dialect = connection.dialect.name
    for name, query in ("results", _RESULTS), ("spaces", _SPACES), ("layers", _LAYERS[dialect]):
        if dialect == "sqlite":
            connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
        verb = "CREATE" if dialect == "sqlite" else "CREATE OR REPLACE"
        connection.exec_driver_sql(f"{verb} VIEW {name} AS {query}")
