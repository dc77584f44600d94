"""No query and no piece ends in anything but an answer or a message."""

import random
from contextlib import suppress

import pytest
from support import EXAMPLES, humdrum

from humcad.humdrum.errors import InputError
from humcad.query import habits
from humcad.query.explain import explain
from humcad.query.parsing.errors import DEEPEST_NESTING, LONGEST_QUERY, QueryError
from humcad.query.parsing.lexicon import phrases
from humcad.query.parsing.parser import parse
from humcad.query.search.evaluate import Search
from humcad.query.search.sheet import Sheet
from humcad.score.score import Score

NOTATION = 'C F#4 a A Bb G7 V7 Ib ii6 V/V Dm P5 m3 0 1 2 3 4 7 99 1.5 3/4 6/4 1st 3rd 5th 8th "is" , ( ) -'
JUNK = [
    '"',
    "'",
    "\udcff",
    "♭",
    "𝄪",
    "²",
    "٣",
    "ß",
    "İ",
    "/",
    "#",
    "^",
    "..",
    "\t",
    "\0",
    "9" * 30,
    "xyzzy",
    "_",
    '""',
]
PIECES = {
    "no notes": "**kern\n*-\n",
    "no kern": humdrum("**text la la"),
    "rests": humdrum("**kern *M2/4 =1 4r 4r"),
    "one note": humdrum("**kern 4c"),
    "grace notes": humdrum("**kern 8qc 8qd"),
    "percussion": humdrum("**kern *clefX 4R 4R 4e"),
    "odd signs": humdrum(
        "**kern *MX 4c]) (4c_ [4c+[4e 3%2d) 4.r;", "**dynam * [ < sfp > ppp", "**text * -a | b- % ."
    ),
    "odd labels": humdrum("**kern 4C 4G 4C", "**kern 4e 4d 4c", "**harm ? Gn r", "**cadence PAC . HC"),
}


def terminals():
    """Words by kind, so that a kind with few words is drawn as often as one with many."""
    kinds = {}
    for words, (kind, _) in phrases().items():
        kinds.setdefault(kind, []).append(words)
    return [
        *kinds.values(),
        *[NOTATION.split()] * 25,
        *[["followed by", "against", "in the", "or", "and"]] * 8,
        JUNK,
    ]


def understood(seed, tries):
    chance, kinds = random.Random(seed), terminals()
    for _ in range(tries):
        words = [chance.choice(chance.choice(kinds)) for _ in range(chance.choice((1, 2, 2, 3, 3, 4, 5, 8)))]
        text = chance.choice("        ,-").join(words)
        try:
            query = parse(text, mend=chance.random() < 0.5)
        except QueryError as error:
            assert 0 <= error.start <= error.end <= len(text), text
            assert error.pointing(text).startswith(str(error))
        except Exception as error:
            pytest.fail(f"{text!r}: {error!r}")
        else:
            assert explain(query.pattern).strip(), text
            yield text, query.pattern


def check(sheet, text, pattern):
    try:
        found = Search(sheet).answer(pattern)
        habits.answer(sheet, pattern, 2)
    except InputError:
        return
    except Exception as error:
        pytest.fail(f"{text!r}: {error!r}")
    assert all(0 <= each.start <= each.end <= sheet.score.end for each in found), text


def test_random_queries_are_answered_or_refused():
    texts = [(EXAMPLES / "lullaby.krn").read_text(encoding="utf-8"), *PIECES.values()]
    sheets = [Sheet(Score.from_text(text)) for text in texts]
    queries = list(understood(seed=1, tries=3000))
    assert len(queries) > 300
    for number, (text, pattern) in enumerate(queries):
        check(sheets[number % 2 * (number // 2 % len(sheets))], text, pattern)


@pytest.mark.parametrize("name", PIECES)
def test_every_term_on_an_edge_piece(name):
    sheet = Sheet(Score.from_text(PIECES[name]))
    named = {entry: words for words, entry in phrases().items()}
    for (kind, _), text in named.items():
        if kind in ("device", "role", "texture", "cadence", "extreme", "shape", "special", "mark", "motion"):
            check(sheet, text, parse(text).pattern)


def test_a_negation_is_never_lost():
    negations = {words for words, (kind, _) in phrases().items() if kind == "not"}
    chance = random.Random(2)
    for text, pattern in understood(seed=2, tries=1500):
        words = text.split()
        words.insert(chance.randrange(len(words)), chance.choice(sorted(negations)))
        with suppress(QueryError):
            assert repr(parse(" ".join(words)).pattern) != repr(pattern), words


def test_a_query_past_the_limit_is_refused():
    assert parse("C " * (LONGEST_QUERY // 2))
    with pytest.raises(QueryError, match="longer than 2,000"):
        parse("C " * LONGEST_QUERY)


@pytest.mark.parametrize("text", ["(" * 500 + "C" + ")" * 500, "C" + " during a C" * (DEEPEST_NESTING + 1)])
def test_deep_nesting_is_refused(text):
    with pytest.raises(QueryError, match="nested"):
        parse(text)


def test_a_long_query_with_many_ways_to_match_has_few_passages():
    score = Score.from_text(humdrum(*["**kern" + " 4c+4e+4g" * 52] * 2))
    pattern = parse(" then ".join(["(C or E or crotchet or chord)"] * 50)).pattern
    assert len(Search(Sheet(score)).answer(pattern)) == 3
