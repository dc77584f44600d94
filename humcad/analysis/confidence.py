"""A label's probability in the stream: a second subtoken, as in `PAC 0.93`."""

import re

_CONFIDENCE = re.compile(r" +([01](?:\.[0-9]+)?)$")


def with_confidence(label: str, probability: float | None) -> str:
    return label if probability is None else f"{label} {probability:.2f}"


def split_confidence(token: str) -> tuple[str, float | None]:
    """
    >>> split_confidence("PAC 0.93"), split_confidence("1")
    (('PAC', 0.93), ('1', None))
    """
    match = _CONFIDENCE.search(token)
    return (token[: match.start()], float(match[1])) if match else (token, None)
