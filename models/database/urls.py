"""PostgreSQL's URLs. libpq's own parser would show part of a password that holds a bare / or %."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from models.errors import StoreError

_HOST = r"(\[[^]/@]*\]|[^:/?@,]*)(?::(\d*))?"
_URL = re.compile(
    rf"""(?P<scheme>[\w+]+://)
    (?:(?P<user>[^:/]*)(?::(?P<password>[^@]*))?@)??
    (?P<hosts>{_HOST}(?:,{_HOST})*)
    (?P<path>(?<=//)/[^?]*|/[^?@]*|)
    (?:\?(?P<query>\w+=.*|))?""",
    re.VERBOSE,
)
# A password may also hide in the query, under more than one name.
_PUBLIC = re.compile(
    "(dbname|host|hostaddr|options|port|service|sslmode|target_session_attrs|user)="
)


class Address(NamedTuple):
    name: str
    """The URL without its secrets."""
    parameters: dict[str, str]
    """For libpq."""


def parse_url(text: str) -> Address:
    """Several hosts, and a socket's folder as a host, mean what they do to `psql`.

    >>> parse_url("postgresql://ann:secret@db:5433,%2Frun/puzzles").parameters["host"]
    'db,/run'
    """
    if not (url := _URL.fullmatch(text)):
        # The text is not repeated: where it cannot be parsed, its password cannot be hidden.
        raise StoreError("--db is not a valid URL; write any @ or / in a password as %40 or %2F")
    settings = (url["query"] or "").split("&")
    parts = {"user": url["user"], "password": url["password"], "dbname": url["path"][1:]}
    parameters = {key: unquote(value) for key, value in parts.items() if value}
    parameters |= _hosts_and_ports([unquote(host) for host in url["hosts"].split(",")])
    pairs = (setting.partition("=") for setting in settings)
    parameters |= {key: unquote(value) for key, _, value in pairs if value}
    return Address(_name(url, settings), parameters)


def _name(url: re.Match[str], settings: list[str]) -> str:
    login = "" if url["user"] is None else f"{url['user']}{':***' if url['password'] else ''}@"
    query = "&".join(filter(_PUBLIC.match, settings))
    return f"{url['scheme']}{login}{url['hosts']}{url['path']}{query and '?'}{query}"


def _hosts_and_ports(places: list[str]) -> dict[str, str]:
    hosts, ports = [], []
    for place in places:
        found = re.fullmatch(r"(\[.*\]|[^:]*):(\d*)", place)
        host, port = found.groups() if found else (place, "")
        hosts.append(host.strip("[]"))
        ports.append(port)
    return {key: ",".join(each) for key, each in (("host", hosts), ("port", ports)) if any(each)}
