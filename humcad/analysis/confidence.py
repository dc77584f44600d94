"""A label's probability in the stream: a second subtoken, as in `PAC 0.93`."""

import re

_CONFIDENCE = r" +([01](?:\.[0-9]+)?)$"


def with_confidence(label: str, probability: float | None) -> str:
    return label if probability is None else f"{label} {probability:.2f}"


def split_confidence(token: str) -> tuple[str, float | None]:
    """
    >>> split_confidence("PAC 0.93"), split_confidence("1")
    (('PAC', 0.93), ('1', None))
    """
    match = re.search(_CONFIDENCE, token) if " " in token else None
    return (token[: match.start()], float(match[1])) if match else (token, None)
