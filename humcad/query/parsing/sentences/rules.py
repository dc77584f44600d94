"""What a form of sentence means. Its rule is the function of that name in one of these modules.

A rule takes those of the form's slots and classes that it names, and returns None to decline.
"""

from typing import Any

from humcad.query.parsing.sentences import comparisons, measures, parts, sequels
from humcad.query.tree import Pattern

RULES = {
    name: rule for module in (comparisons, measures, parts, sequels) for name, rule in vars(module).items()
}


def meaning_of(name: str, values: dict[str, Any]) -> Pattern | None:
    rule = RULES[name]
    return rule(**{each: value for each, value in values.items() if each in rule.__annotations__})
