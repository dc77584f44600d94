import pytest
from humlib import humlib
from invented_mei import document, measure, movement, note
from support import to_kern, tokens

from humcad.humdrum.errors import InputError

C, D, F = note("c4"), note("d4"), note("f4")
HALF = note("c4", 2)


def convert(music, **options):
    return to_kern(document(movement(music, **options)), "")[0].text


def notes(text, name="kern"):
    return " ".join(token.replace(" ", "+") for token in tokens(text, name))


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        (
            f"<beam><note pname='c' oct='4' dur='8' dots='1'/>{note('d4', 16)}</beam><rest dur='4'/>",
            "8.cL 16dJ 4r",
        ),
        (f"<tuplet num='3' numbase='2'>{C}{D}{F}</tuplet>", "6c 6d 6f"),
        (
            "<chord dur='2' artic='stacc'><note pname='c' oct='4'/><note pname='e' oct='4'/></chord>",
            "2c'+2e'",
        ),
        (note("d4", 8, "grace='unacc'") + C + "<space dur='4'/>", "8qd 4c 4ryy"),
        ("<mRest/>", "2r"),
        (f"<fTrem beams='2'>{HALF}{note('g4', 2)}</fTrem>", "2c@16@+2g@16@"),
        (f"<bTrem unitdur='8'>{HALF}</bTrem>", "2c@8@"),
        (f"<app><rdg>{D}</rdg><lem>{C}</lem></app><app><rdg>{F}</rdg><rdg>{D}</rdg></app>", "4c 4f"),
        (
            f"<choice><sic>{D}</sic><corr>{C}</corr></choice><subst><del>{D}</del><add>{F}</add></subst>",
            "4c 4f",
        ),
        (note("c4", 4, "xml:id='a'") + "<note copyof='#a'/>", "4c 4c"),
    ],
)
def test_notes(layer, expected):
    assert notes(convert(measure(layer))) == expected


def test_an_accidental_holds_for_its_bar_and_an_editors_for_its_note():
    supplied = note("f4", 4, inner="<supplied><accid accid='s'/></supplied>")
    written = note("f4", 4, "accid='s'") + note("f4", 4, "tie='i'")
    music = measure(supplied + F) + measure(written) + measure(note("f4", 4, "tie='t'") + F)
    text = convert(music + measure(note("b4") + note("b4", 4, "accid.ges='n'")), key="1f")
    assert notes(text) == "4f#i 4f 4f# [4f# 4f#] 4f 4b- 4b"
    assert "!!!RDF**kern: i = editorial accidental\n" in text


def test_verses_keep_their_numbers_and_stay_text():
    def sung(*verses):
        return note(
            "c4", 4, inner="".join(f"<verse n='{n}'><syl {at}>{text}</syl></verse>" for n, at, text in verses)
        )

    first = sung((1, "wordpos='i' con='d'", "lan"), (2, "", "*so"))
    text = convert(measure(first + sung((2, "", "low"))) + measure(sung((1, "wordpos='t'", "tern")) + C))
    assert "4c\tlan-\t&#42;so\n4c\t.\tlow\n" in text
    assert "4c\t-tern\t.\n" in text


def test_control_events_find_their_notes():
    first = note("c4", 4, "xml:id='a'") + note("d4", 4, "xml:id='b'")
    controls = (
        "<slur startid='#a' endid='#c'/><tie startid='#b' endid='#c'/><fermata staff='1' tstamp='1'/>"
        "<dynam staff='1' tstamp='2'>p</dynam><harm staff='1' tstamp='1'>Am7</harm>"
        "<harm staff='1' tstamp='2'><fb><f>6</f><f>♭5</f></fb></harm>"
    )
    text = convert(measure(first, controls=controls) + measure(note("d4", 2, "xml:id='c'")))
    assert notes(text) == "(4c; [4d 2d])"
    assert [notes(text, name) for name in ("dynam", "mxhm", "fb")] == ["p", "A+minor-seventh", "6+-5"]


def test_an_octave_line_moves_its_notes():
    line = "<octave staff='1' dis='8' dis.place='above' tstamp='2' tstamp2='1m+1'/>"
    assert notes(convert(measure(C + D, controls=line) + measure(F + C))) == "4c 4dd 4ff 4c"


def test_endings_unfold_in_humlib():
    first = measure(note("d4", 2), said="right='rptend'")
    music = f"{measure(HALF)}<ending n='1'>{first}</ending><ending n='2'>{measure(note('e4', 2))}</ending>"
    assert notes(humlib(convert(music), "thru")) == "2c 2d 2c 2e"


def test_a_keyboard_and_a_transposing_part():
    clarinet = "<staffDef n='1' trans.diat='-1' trans.semi='-2' key.sig='2s'/>"
    piano = "<staffGrp symbol='brace'><label>Piano</label><staffDef n='2'/><staffDef n='3'/></staffGrp>"
    text = convert(measure(note("f4", 2), HALF, note("c3", 2)), staves=clarinet + piano)
    assert '*part2\t*part2\t*part1\n*staff3\t*staff2\t*staff1\n*I"Piano\t*I"Piano\t*\n' in text
    assert "2C\t2c\t2e\n" in text


def test_each_movement_is_a_piece_and_an_incipit_is_none():
    incipit = movement(measure(D)).replace("mdiv", "incip")
    head = "<fileDesc><titleStmt><title>Suite</title></titleStmt></fileDesc>"
    head += f"<workList><work>{incipit}</work></workList>"
    pieces = to_kern(document(movement(measure(HALF)), movement(measure(F + F)), head=head), "")
    assert [(piece.text[:14], notes(piece.text)) for piece in pieces] == [
        ("!!!OTL: Suite\n", "2c"),
        ("!!!OTL: Suite\n", "4f 4f"),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (document(), "holds no score"),
        (document(movement(f"<staff><layer>{C}</layer></staff>")), "no measures"),
        (document(movement(measure(note("c4", 3), said="n='7'"))), "measure 7: dur cannot be '3'"),
        (document(movement("<section>" * 5000 + "</section>" * 5000)), "nested too deeply"),
        (b"<!DOCTYPE mei [<!ENTITY e 'ha'>]>" + document(movement(measure(C))), "declares entities"),
        (document(movement(measure("<multiRest num='9999'/>") * 11)), "more than 100,000 bars"),
    ],
    ids=range(6),
)
def test_bad_input_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        to_kern(data, "")
