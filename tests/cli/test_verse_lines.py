"""Every command divides a song into the same lines, in the order in which it is sung."""

import pytest
import support
from support import humdrum, run, table, tokens

HEAD = "X:1\nT:Song\nM:4/4\nL:1/4\nK:G\n"
STRAIN, CLOSE = "D|G G A A|B B G B|c B A A|G3", "d|d B c d|e d B B|c B A G|A A G"
ONE = "The bak-er lit his ear-ly fire, and set the loaves to rise,"
TWO = "The bells were ring-ing in the spire be-neath the pal-ing skies;"
THREE = "And when the streets were full of light, he took his rest un-til the night."
OTHERS = [
    "The sail-or left the har-bour wall to seek a dis-tant shore,",
    "He heard the hun-gry sea-gulls call and turned his head no more;",
    "And when the moon was on the foam, he sang a song a-bout his home.",
]
BAR_FORM = f"{HEAD}|:{STRAIN}:|\nw:{ONE}\nw:{TWO}\n{CLOSE}|]\nw:{THREE}\n"
HYMN = (
    f"{HEAD}V:1\n{STRAIN} {STRAIN}|]\nw:{ONE} {TWO}\n"
    "V:2 clef=bass\n" + "G,|G, B, D D|G, G, G, G,|C, G, D, D,|G,3 " * 2 + "|]\n"
)


def pipe(text, *commands):
    return support.pipe(text, *["tokern"] * text.startswith("X:"), *commands)


def card(text, *commands):
    (row,) = table(pipe(text, *commands, "cadindex"))
    return row


def scheme(text, *commands):
    return " ".join(row["rhyme"] for row in table(pipe(text, *commands, "rhyme --scheme --table")))


def test_two_text_lines_under_a_repeat_are_one_stanza():
    row = card(BAR_FORM)
    assert (row["syllables"], row["scheme"], row["form"][:7]) == ("8 6 8 6 8 8", "a b a b c c", "A B A B")
    assert scheme(BAR_FORM) == "a b a b c c"
    assert card(BAR_FORM, "cadence", "rhyme --scheme") == row | {"source": "spine"}


def test_plain_rhyme_runs_through_both_text_lines():
    names = {row["word"]: row["rhyme"] for row in table(pipe(BAR_FORM, "rhyme --table"))}
    assert names["fire"] == names["spire"] != names["rise"] == names["skies"]


def test_they_are_separate_verses_where_the_rest_has_two_as_well():
    song = f"{HEAD}|:{STRAIN}:|\nw:{ONE}\nw:{OTHERS[0]}\n{CLOSE}|]\nw:{THREE}\nw:{OTHERS[2]}\n"
    rows = table(pipe(song, "rhyme --scheme --table"))
    assert [row["word"] for row in rows if row["verse"] == "2"] == ["wall", "shore"] * 2 + ["foam", "home"]
    assert card(song)["scheme"] == "a b a b c c"


def test_many_texts_under_a_repeat_are_verses_with_a_refrain():
    under_repeat = "".join(f"w:{text}\n" for text in (ONE, TWO, OTHERS[0]))
    rows = table(pipe(f"{HEAD}|:{STRAIN}:|\n{under_repeat}{CLOSE}|]\nw:{THREE}\n", "rhyme --scheme --table"))
    assert [row["verse"] for row in rows] == list("111111" + "2222" + "3333")


def test_two_stanzas_in_bar_form():
    under_repeat = "".join(f"w:{text}\n" for text in (ONE, TWO, *OTHERS[:2]))
    song = f"{HEAD}|:{STRAIN}:|\n{under_repeat}{CLOSE}|]\nw:{THREE}\nw:{OTHERS[2]}\n"
    words = [row["word"] for row in table(pipe(song, "rhyme --scheme --table"))]
    assert " ".join(words) == "fire rise spire skies light night wall shore call more foam home"


def test_an_upbeat_before_the_repeat_sign_starts_the_next_stanza():
    song = f"{HEAD}D|:{STRAIN[2:]} {STRAIN} D:|\nw:{ONE} {TWO} The\n"
    row = card(song)
    assert (row["syllables"], row["final"]) == ("8 6 8 6", "G4")
    assert tokens(pipe(song, "cadence"), "cadence")[-1] == "1"


@pytest.mark.parametrize(
    "texts",
    [
        ("The cat sat down. A . . . .", ". dog ran off. . and so we end."),
        ("The cat sat down. . and so we end.", ". dog ran off. A . . . ."),
        ("The cat sat down. . and so we end.", "A dog ran off. . . . . ."),
    ],
)
def test_the_second_text_lines_upbeat_stands_in_any_of_three_places(texts):
    def spine(name, text):
        first, *strain, a, b, c, d = text.split()
        meter = "*M4/4" if name == "**kern" else "*"
        return f"{name} {meter} {first} =!|: {' '.join(strain)} =:|! {a} {b} {c} {d}"

    kern = spine("**kern", "4g 4c 4d 4e} 4g 4f 4e 4d 4c}")
    rows = table(pipe(humdrum(kern, *(spine("**text", text) for text in texts)), "cadindex --lines"))
    assert [row["text"] for row in rows] == ["The cat sat down.", "A dog ran off.", "and so we end."]


def test_a_word_runs_on_into_the_second_ending():
    song = humdrum(
        "**kern *>[A,A1,A,A2,B] *>A 4c 4d *>A1 4e} *>A2 4c} *>B 4g 4f 4e 4d 4e 4c}",
        "**text *>[A,A1,A,A2,B] *>A the be- *>A1 -low *>A2 . *>B and so we all must end",
        "**text *>[A,A1,A,A2,B] *>A go a- *>A1 . *>A2 -+way *>B . . . . . .",
    )
    rows = table(pipe(song, "cadindex --lines"))
    assert [row["text"] for row in rows] == ["the below", "go away", "and so we all must end"]


@pytest.mark.parametrize("endings", ["A3:|2 G3||", "G3:|2 G3||", "B2 z:|2 G2 z||"])
def test_each_ending_closes_its_line(endings):
    second = TWO.replace("skies", "* skies")
    song = f"{HEAD}|:{STRAIN[:-2]}1 {endings}\nw:{ONE}\nw:{second}\n{CLOSE}|]\nw:{THREE}\n"
    for before in ([], ["cadence"]):
        assert card(song, *before)["syllables"] == "8 6 8 6 8 8"


def test_the_final_is_at_fine():
    row = card(HEAD + "G A B c|d2 B2|c B A A|G4!fine!||d d e f|g2 e2|f e d ^c|d4!D.C.!|]\n")
    assert (row["final"], row["cadences"][-1]) == ("G4", "1")


def test_cadence_types_are_not_verse_lines():
    for before in ([], ["cadence"], ["cadence -k 2", "cadence"]):
        assert (card(HYMN, *before)["syllables"], scheme(HYMN, *before)) == ("8 6 8 6", "a b a b")


def test_a_hymns_metre_is_that_of_most_stanzas():
    first = f"w:{ONE} {TWO}\n"
    shorter = first.replace("bak-er", "cook *")
    hymn = HYMN.replace(first, f"{shorter}{first}w:{OTHERS[0]} {OTHERS[1]}\n")
    assert card(hymn)["syllables"] == "8 6 8 6"


def test_a_spine_comes_before_braces_in_every_command():
    song = humdrum("**kern {4c 4d 4e 4c}", "**text day long way song", "**cadence . 2+0.7 . 1")
    assert scheme(song) == card(song)["scheme"] == "a a"


@pytest.mark.parametrize("names", ["1a 1b 2a 2b", "1Ha 1Hb 1Har 1Hbr", "R1h1 R1h2 2h1 2h2"])
def test_the_halves_of_a_pline_are_one_line(names):
    text = "**text *LEN *pline:{} the green *pline:{} old boat *pline:{} will still *pline:{} now float"
    song = humdrum("**kern *M4/4" + " * 4c 4c" * 4, text.format(*names.split()))
    assert (scheme(song), card(song)["syllables"]) == ("a a", "4 4")


def part_song(upper, lower):
    texts = [text.replace("-", "- -").split() for text in (upper, lower)]
    count = max(map(len, texts))
    spines = []
    for pitch, text in (("C", texts[1]), ("g", texts[0])):
        notes = [f"{2 if word[-1] in ',.' else 4}" for word in texts[0] + ["x"] * (count - len(texts[0]))]
        spines += ["**kern " + " ".join(note + pitch for note in notes)]
        spines += ["**text " + " ".join(text + ["."] * (count - len(text)))]
    return humdrum(*spines)


def test_a_part_songs_poem_comes_out_once():
    first = "The sum-mer sun is sink-ing low, The even-ing birds, the even-ing birds are fly-ing home, "
    last = "A-cross the fields the sha-dows grow, And through the dusk the cat-tle roam. "
    song = part_song(first + last + "and through the dusk the cat-tle roam.", first + last * 2)
    rows = table(pipe(song, "cadindex --lines"))
    assert [(row["syllables"], row["rhyme"]) for row in rows] == [("8", letter) for letter in "abab"]
    assert rows[1]["text"] == "The evening birds, are flying home,"
    assert scheme(song) == scheme(song, "cadence -k 2") == "a b a b a b a b"
    assert card(song, "rhyme --scheme")["scheme"] == card(song, "cadence -k 2")["scheme"] == "a b a b"


@pytest.mark.parametrize("again", [1, 2])
@pytest.mark.parametrize(
    "verse", ["The even-ing birds are fly-ing home,", "The wind will bring my love to me,"]
)
def test_a_closing_refrain_stays_in_the_poem(verse, again):
    opening, refrain = "The sum-mer sun is sink-ing fast,", "Sing low, my bird, sing low to me."
    words = " ".join([opening, refrain, verse, *[refrain] * again])
    text = " ".join(row["text"] for row in table(pipe(part_song(words, words), "cadindex --lines")))
    assert text == f"{opening} {refrain} {verse} {refrain}".replace("-", "")


def test_the_rows_of_lines():
    song = "!!!ARE: K&ouml;ln\n" + humdrum(
        "**kern *M2/4 *F: =1 {4f 4a =2 2cc} =3 {4b- 4g =4 2f}",
        "**text * * =1 Oh, hap- =2 -py =3 and so =4 free",
    )
    first, second = table(pipe(song, "cadindex --lines --lang en --field ARE,COM"))
    assert list(first.items())[1:] == [
        ("line", "1"), ("bars", "1-2"), ("notes", "3"), ("degrees", "1 3 5"), ("text", "Oh, happy"),
        ("syllables", "3"), ("rhyme", "a"), ("cadence", "5"), ("form", "A"), ("midi", "65 69 72"),
        ("ARE", "Köln"), ("COM", ""),
    ]  # fmt: skip
    assert (second["degrees"], second["cadence"]) == ("4 2 1", "1")


@pytest.mark.parametrize("arguments", ["cadindex --field key", "cadindex --field OTL,,", "rhyme --model x"])
def test_wrong_usage(arguments):
    assert run(*arguments.split()).status == 2


def test_a_scheme_by_a_model_of_ones_own():
    from humcad.analysis.phrases import detect

    model = detect.__file__.replace("detect.py", "data/network.npz")
    assert pipe(BAR_FORM, f"rhyme --scheme --model {model}") == pipe(BAR_FORM, "rhyme --scheme")
    assert run("rhyme", "--scheme", "--model", "missing.npz", stdin=pipe(BAR_FORM)).status == 1


def test_one_main_stress_and_weak_small_words():
    song = humdrum("**kern *M4/4" + " 4c" * 10, "**text *LEN On for of to at and en- -gi- -neer day")
    assert "".join(tokens(pipe(song, "rhyme --stress"), "stress")) == "0000000011"


@pytest.mark.parametrize("ending", ["-fe/", "-fé"])
def test_an_acute_at_a_words_end(ending):
    song = humdrum("**kern * 4c 4c 4c} 4c 4c 4c}", f"**text *Francais le ca- {ending} est chauf- -fer")
    assert (
        tokens(pipe(song, "rhyme"), "rhyme") == tokens(pipe(song, "rhyme --scheme"), "scheme") == ["a", "a"]
    )


def test_braces_at_a_lower_voices_cadences_leave_it_the_poems_scheme():
    words = "The sum-mer sun is sink-ing low, The even-ing birds are fly-ing home, "
    words += "A-cross the fields the sha-dows grow, And through the dusk the cat-tle roam."
    song = part_song(words, words)
    marked = song.replace("2C\thome,", "2C}\thome,")
    assert marked != song
    assert scheme(marked) == scheme(song) == "a b a b a b a b"


@pytest.mark.parametrize(
    "words",
    [
        "We wait for you by the cold stream, We wait for you by the high hill, and hear the birds.",
        "The sum-mer sun is sink-ing fast, the light one, the bright one, and day is o-ver now.",
        "The ri-ver runs a-way from home, and brings to thee the news that I am well and free.",
    ],
)
def test_words_that_are_only_like_earlier_ones_stay_in_the_poem(words):
    text = " ".join(row["text"] for row in table(pipe(part_song(words, words), "cadindex --lines")))
    assert text == words.replace("-", "")


@pytest.mark.parametrize("last_line_again", [False, True])
def test_a_hymn_with_one_stanza_keeps_the_words_of_its_metre(last_line_again):
    words = "Ring out, ring out, you mor-ning bells, A-cross the fields of corn,"
    tune = STRAIN + " B|c B A A|G3" * last_line_again
    lower = "G,|G, B, D D|G, G, G, G,|C, G, D, D,|G,3" + " G,|C, G, D, D,|G,3" * last_line_again
    again = " A-cross the fields of corn." * last_line_again
    hymn = f"{HEAD}V:1\n{tune}|]\nw:{words}{again}\n" + "".join(f"V:{n}\n{lower}|]\n" for n in (2, 3, 4))
    assert card(hymn)["syllables"] == "8 6"
