"""Help that fits 80 columns. Typer's own spends half of them on types and ranges."""

import inspect
from typing import Any, NamedTuple

from typer.core import TyperCommand


class Term(NamedTuple):
    """An argument or an option, as the help and the manual both describe it."""

    label: str
    meaning: str
    default: str | None


class PlainCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *arguments(self)]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        write_opening(self, ctx, formatter)
        with formatter.section("Arguments and options"):
            formatter.write_dl([_row(term) for term in terms(self)], col_max=22)


def write_opening(command: Any, ctx: Any, formatter: Any) -> None:
    formatter.write_usage(ctx.command_path, " ".join(command.collect_usage_pieces(ctx)))
    formatter.write_paragraph()
    with formatter.indentation():
        # A paragraph after \b is not wrapped, so an example can be copied whole.
        text = inspect.cleandoc(command.help).replace("Example: ", "\b\nExample:\n  ")
        description, mark, example = text.partition("\b")
        formatter.write_text(description + mark + example.replace("`", ""))


def arguments(command: Any) -> list[str]:
    return [param.metavar for param in command.params if param.param_type_name == "argument"]


def terms(command: Any) -> list[Term]:
    hints = inspect.get_annotations(inspect.unwrap(command.callback), eval_str=True)
    return [_term(param, hints.get(param.name)) for param in command.params if not param.hidden]


def _term(param: Any, hint: object) -> Term:
    choices = _choices_in(hint)
    names = ", ".join(param.opts) if param.param_type_name == "option" else ""
    value = param.metavar or (param.opts[0].lstrip("-").upper() if choices else "")
    meaning = param.help
    if choices:
        meaning += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
    if param.envvar:
        meaning += f" Also ${param.envvar}."
    default = f"{param.default:g}" if isinstance(param.default, float) else param.default
    shown = None if default is None or default is False else str(default)
    return Term(f"{names} {value}".strip(), meaning, shown)


def _choices_in(hint: object) -> list[str]:
    """The members of the enumeration somewhere in a type, if there is one."""
    if parts := getattr(hint, "__args__", None):
        return [choice for part in parts for choice in _choices_in(part)]
    return list(getattr(hint, "__members__", {}).values())


def _row(term: Term) -> tuple[str, str]:
    default = f" [default: {term.default}]" if term.default else ""
    return term.label, term.meaning.replace("`", "") + default
