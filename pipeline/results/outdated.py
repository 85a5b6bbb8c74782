"""Stored results that are not about the plugin that the user has now."""

from pipeline.inputs.plugin_hash import is_current
from pipeline.inputs.plugins import Rulebook
from pipeline.output.terminal import say


def under_other_rules(rulebook: Rulebook, instance: str, plugin_hash: str | None) -> bool:
    """Whether the attempt with this hash followed another version of a loaded puzzle."""
    name = instance.partition(" ")[0]
    return name in rulebook.catalog and not is_current(rulebook.plugin_hashes, name, plugin_hash)


def warn_of_other_rules(
    rulebook: Rulebook, instance: str, plugin_hash: str | None, command: str = "solve"
) -> None:
    if under_other_rules(rulebook, instance, plugin_hash):
        say(
            f"warning: another version of the plugin {instance.partition(' ')[0]} gave what is "
            f"stored, so it may no longer hold; `pipeline {command}` searches again"
        )
