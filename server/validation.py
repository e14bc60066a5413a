"""Says in players' words what is wrong with a request that does not fit its model."""

from collections.abc import Mapping, Sequence
from typing import Any

# It can quote the sender's own text.
LONGEST_SENTENCE = 200

# By the start of pydantic's type of error. The braces hold what it tells of the limit.
REQUIREMENTS = {
    "missing": "is missing",
    "extra_forbidden": "does not belong here",
    "string_too_short": "cannot be empty",
    "string_too_long": "can be at most {max_length} characters long",
    "string_pattern": "is not written as it should be",
    "string": "must be text",
    "too_short": "must number at least {min_length}",
    "too_long": "can number at most {max_length}",
    "greater_than_equal": "must be at least {ge}",
    "greater_than": "must be more than {gt}",
    "less_than_equal": "can be at most {le}",
    "less_than": "must be less than {lt}",
    "int": "must be a whole number",
    "float": "must be a number",
    "finite": "must be a number",
    "bool": "must be true or false",
    "enum": "must be {expected}",
    "literal": "must be {expected}",
    "list": "must be a list",
    "tuple": "must be a list",
    "union_tag": "is not one that this tray knows: reload the page",
    "value_error": "cannot be used: {error}",
}


def explain(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as a sentence."""
    requirement = next(
        (words for start, words in REQUIREMENTS.items() if error["type"].startswith(start)),
        "is not in a form that this tray takes",
    )
    sentence = f"{_subject(error['loc'])} {requirement.format_map(error.get('ctx', {}))}"
    return f"{sentence[0].upper()}{sentence[1:LONGEST_SENTENCE].rstrip('.')}."


def _subject(location: Sequence[str | int]) -> str:
    """Such as "the name of skill 2"."""
    match [part.replace("_", " ") if isinstance(part, str) else part + 1 for part in location]:
        case [*_, str(rows), int(row), str(field)]:
            return f"the {field} of {_singular(rows)} {row}"
        case [*_, str(rows), int(row)]:
            return f"{_singular(rows)} {row}"
        case [_, *_, str(field)]:
            return f"the {field}"
    return "the request"


def _singular(rows: str) -> str:
    return "die" if rows == "dice" else rows.removesuffix("s")
