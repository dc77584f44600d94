"""Small MusicXML documents for tests. A crotchet is 12 divisions unless the attributes say otherwise."""

import re

TIME = "<time><beats>2</beats><beat-type>4</beat-type></time>"


def note(name, length=12, extra="", chord=False, voice=1, staff=1):
    """`name` is "r", or a pitch such as "F#4" or "Bb3"; a length of 0 is a grace note."""
    sound = "<rest/>"
    if name != "r":
        step, sign, octave = re.fullmatch(r"([A-G])([#b]?)(\d+)", name).groups()
        alter = {"#": 1, "b": -1, "": 0}[sign]
        sound = f"<pitch><step>{step}</step><alter>{alter}</alter><octave>{octave}</octave></pitch>"
    duration = f"<duration>{length}</duration>" if length else ""
    start = "<grace slash='yes'/>" * (not length) + "<chord/>" * chord
    return f"<note>{start}{sound}{duration}<voice>{voice}</voice><staff>{staff}</staff>{extra}</note>"


def backup(length):
    return f"<backup><duration>{length}</duration></backup>"


def notations(inner):
    return f"<notations>{inner}</notations>"


def direction(inner):
    return f"<direction><direction-type>{inner}</direction-type></direction>"


def lyric(text, syllabic="single", number=1):
    return f"<lyric number='{number}'><syllabic>{syllabic}</syllabic><text>{text}</text></lyric>"


def part(*measures, attributes=TIME, numbers=None, divisions=12):
    opening = f"<attributes><divisions>{divisions}</divisions>{attributes}</attributes>"
    contents = [opening + measures[0], *measures[1:]]
    pairs = zip(numbers or range(1, len(contents) + 1), contents, strict=True)
    return "".join(f"<measure number='{number}'>{content}</measure>" for number, content in pairs)


def score(*parts, names=None, heading="", listed=""):
    names = names or [""] * len(parts)
    entries = (
        f"<score-part id='P{n}'><part-name>{name}</part-name>{listed}</score-part>"
        for n, name in enumerate(names)
    )
    bodies = "".join(f"<part id='P{n}'>{body}</part>" for n, body in enumerate(parts))
    listing = f"<part-list>{''.join(entries)}</part-list>"
    return f"<score-partwise>{heading}{listing}{bodies}</score-partwise>".encode()
