"""F1 of rhyming line pairs within a stanza, through `rhyme --scheme`, on the poets held out from training."""

from commands import pooled_f1, rows

from humcad.training.lyrics.poems import read_stanzas, rhyming_pairs

PAGE = "accuracy-rhyme.md"
CORPORA = {"en": "Chicago, English", "fr": "Chicago, French", "de": "Haider and Kuhn"}


def piece(number, lines):
    records = [f"!!!!SEGMENT: {number}", "**kern\t**text"]
    for line in lines:
        words = [word.lstrip("!*=.") or "," for word in line.split()]
        records += [
            f"{'{' * (n == 0)}4c{'}' * (n == len(words) - 1)}\t{word}" for n, word in enumerate(words)
        ]
    return "\n".join([*records, "*-\t*-\n"])


def measure(corpora, work):
    held_out = read_stanzas(corpora / "poems", held_out=True)
    for code, corpus in CORPORA.items():
        stanzas = [stanza for stanza in held_out if stanza.language == code]
        text = "".join(piece(number, stanza.lines) for number, stanza in enumerate(stanzas))
        lines = rows("rhyme", "--scheme", "--table", stdin=text)
        schemes = [[] for _ in stanzas]
        for line in lines:
            schemes[int(line["piece"])].append(line["rhyme"])
        pairs = ((rhyming_pairs(a), rhyming_pairs(b.scheme)) for a, b in zip(schemes, stanzas, strict=True))
        found = len({line["piece"] for line in lines if line["language"] == code}) / len(stanzas)
        sizes = {"poets": len({stanza.poet for stanza in stanzas}), "lines": len(lines)}
        yield corpus, sizes | {"F1": pooled_f1(pairs), "language found": found}
