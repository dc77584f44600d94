"""Whether a piece is Renaissance polyphony, by its reference records, its notation or its notes."""

import re

from humcad.score.score import Score

_OLD_PART = re.compile(r'(?i)\*I" *(?:superius|contratenor|bassus|altus|quintus|vagans|discantus)\b')
_MENSURATION = re.compile(r"\*met\((?:O|C[|.r]*[0-9/]|C\.)")


def is_renaissance(score: Score) -> bool:
    if score.is_single_line:
        return False
    tokens = [token for records in score.records for _, token in records]
    return any(_OLD_PART.match(token) or _MENSURATION.match(token) for token in tokens)
