"""Whose shortcuts a puzzle has. This is worked out once, as its class is made.

A *shortcut* is a member that only saves work, such as `why_unsolvable` or `kernel`. A *variant* is
a subclass with other rules:

    class Total(Water):
        def is_goal(self, levels):  # Water's proof that 8 is out of reach is wrong here.
            return sum(levels) == self.amount

The shortcuts that a variant inherits are *outdated*. Nobody can tell what one relies on, so any
replaced method counts as a rule, unless it is a text form or a shortcut itself. A class can correct
that: `_read_by_shortcuts` names methods that its shortcuts follow when they are replaced, and
`_also_rules` names shortcuts that for it are rules too.

A *claim* is a shortcut that a plugin's author wrote, and that no test of ours has therefore seen.
"""

CLAIMS = (
    "why_unsolvable",
    "obvious_path",
    "fewest_moves_left",
    "canonical",
    "goals",
    "known_state_count",
    "reversible",
    "equal_lengths",
)
_DERIVED = ("backward_rules", "rule_analysis", "goal_key", "kernel", "compiled_bound")
_SHORTCUTS = (*CLAIMS, *_DERIVED, "starting_at")
_TEXT_FORMS = ("parse", "arguments", "format_state", "draw_state", "random")
_OF_CELLS = ("cell_places", "cell_label", "board_of", "board_places", "groups")
_NOT_RULES = {*_SHORTCUTS, *_TEXT_FORMS, *_OF_CELLS}


def outdated_shortcuts(kind: type, base: type) -> frozenset[str]:
    """They stay on the class, whose rules may say `state in self.goals()`, but no search asks."""
    owners = {name: _owner(kind, name) for name in _SHORTCUTS}
    outdated = {
        name for name, owner in owners.items() if owner is not base and _changed_rules(owner, kind)
    }
    if "moves" in _changed_rules(_owner(kind, "apply"), kind):
        outdated.add("apply")
    return frozenset(outdated)


def authors_members(kind: type) -> frozenset[str]:
    """The claims that the class makes, and `apply` if that too is its author's."""
    names = (*CLAIMS, "apply")
    return frozenset(n for n in names if not _owner(kind, n).__module__.startswith("solver."))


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
