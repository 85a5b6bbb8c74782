"""Which of a puzzle's shortcuts cannot be trusted. This is worked out once, as its class is made.

A *shortcut* is a member that only saves work, such as `why_unsolvable` or `kernel`. A *variant* is
a subclass with other rules:

    class Total(Water):
        def is_goal(self, levels):  # Water's proof that 8 is out of reach is wrong here.
            return sum(levels) == self.amount

The shortcuts that a variant inherits are *outdated*. Nobody can tell what one relies on, so any
replaced method counts as a rule, unless it is a text form or a shortcut itself. A class can correct
that: `_read_by_shortcuts` names methods that its shortcuts follow when they are replaced, and
`_also_rules` names shortcuts that for it are rules too.

A *namesake* is a member that only shares a shortcut's name, in a puzzle older than that shortcut.
"""

from inspect import signature

MAY_BE_NAMESAKES = (
    "obvious_path",
    "fewest_moves_left",
    "known_state_count",
    "starting_at",
    "compiled_bound",
)
"""The shortcuts that version 1.0.0 did not have."""
_CALLED_BY_RULES = ("why_unsolvable", "canonical", "goals", *MAY_BE_NAMESAKES)
"""A class keeps these when outdated, as its rules may say `state in self.goals()`."""
_ONLY_FOR_ENGINES = ("goal_key", "kernel", "equal_lengths")
_TEXT_FORMS = ("parse", "arguments", "format_state", "draw_state", "random")
_OF_CELLS = ("cell_places", "cell_label", "board_of", "groups")
_NOT_RULES = {*_CALLED_BY_RULES, *_ONLY_FOR_ENGINES, *_TEXT_FORMS, *_OF_CELLS}


def drop_outdated_shortcuts(kind: type, base: type) -> None:
    """Put the base's members, which claim nothing, in place of those that only engines call."""
    for name in _ONLY_FOR_ENGINES:
        if _is_outdated(kind, base, name):
            setattr(kind, name, vars(base)[name])


def untrusted_shortcuts(kind: type, base: type) -> frozenset[str]:
    """Those that stay on the class for its own use, and that no search may call."""
    outdated = [name for name in _CALLED_BY_RULES if _is_outdated(kind, base, name)]
    namesakes = [name for name in MAY_BE_NAMESAKES if not _is_called_like(kind, base, name)]
    return frozenset(outdated + namesakes)


def has_outdated_apply(kind: type) -> bool:
    """Whether `moves` has changed since `apply` was written. It stays, as `moves` may call it."""
    return "moves" in _changed_rules(_owner(kind, "apply"), kind)


def _is_outdated(kind: type, base: type, name: str) -> bool:
    has_other_rules = bool(_changed_rules(_owner(kind, name), kind))
    return has_other_rules and getattr(kind, name) is not vars(base)[name]


def _is_called_like(kind: type, base: type, name: str) -> bool:
    arguments = list(signature(getattr(base, name)).parameters)
    if isinstance(_definition(kind, name), staticmethod | classmethod):
        del arguments[0]
    try:
        signature(getattr(kind, name)).bind(*arguments)
    except (AttributeError, TypeError, ValueError):
        return False
    return True


def _changed_rules(ancestor: type, kind: type) -> list[str]:
    """The ancestor's rules that the class has replaced."""
    names = set(dir(ancestor)) - _NOT_RULES
    names.update(getattr(ancestor, "_also_rules", ()))
    names.difference_update(vars(ancestor).get("_read_by_shortcuts", ()))
    members = {name: _definition(ancestor, name) for name in names if not name.startswith("__")}
    return [
        name
        for name, old in members.items()
        if _is_code(old) and _definition(kind, name) is not old
    ]


def _is_code(member: object) -> bool:
    """A method or a property that has a body."""
    return hasattr(member, "__get__") and not getattr(member, "__isabstractmethod__", False)


def _owner(kind: type, name: str) -> type:
    return next(base for base in kind.__mro__ if name in vars(base))


def _definition(kind: type, name: str) -> object:
    """A member as it was written, before any binding."""
    return vars(_owner(kind, name))[name]
