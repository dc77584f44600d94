import itertools
import random

from humcad.analysis.lyrics import stanza
from humcad.analysis.lyrics.letters import LetterTrees
from humcad.analysis.lyrics.lexicon import Lexicon
from humcad.training.lyrics.alignment import align
from humcad.training.lyrics.dutch import inflections
from humcad.training.lyrics.poems import Stanza, read_stanzas, rhyming_pairs
from humcad.training.lyrics.schemes import example, fit_network, fit_weights, unseen_contexts
from humcad.training.lyrics.sources import READERS
from humcad.training.lyrics.trees import Grown, save_lexicon


def invented_words():
    """`sh` is one sound, `x` is two, `c` is soft before `i`, and the first vowel has the stress."""
    onsets = {"p": "p", "t": "t", "m": "m", "sh": "ʃ", "x": "ks", "c": "k"}
    syllables = [
        (onset + vowel, "s" if onset + vowel == "ci" else sound, vowel)
        for onset, sound in onsets.items()
        for vowel in "aio"
    ]
    words = [
        (first[0] + second[0] + third[0], f"{first[1]}ˈ{first[2]}" + "".join(second[1:] + third[1:]))
        for first, second, third in itertools.product(syllables, repeat=3)
    ]
    random.Random(1).shuffle(words)
    return words


def test_saved_trees_pronounce_unseen_words(tmp_path):
    words = invented_words()
    Grown(align(words[100:1500]), seed=1).save(tmp_path / "trees")
    trees = LetterTrees.load(str(tmp_path / "trees"))
    assert [trees.pronounce(word) for word, _ in words[:100]] == [sounds for _, sounds in words[:100]]


def test_a_saved_lexicon_has_every_word(tmp_path):
    entries = {word: [sounds, "ə"] for word, sounds in invented_words()}
    save_lexicon(entries, tmp_path / "words")
    lexicon = Lexicon(str(tmp_path / "words"))
    assert {word: lexicon.find(word) for word in entries} == entries


def test_dutch_inflections_follow_the_spelling_rules():
    forms = inflections({"leven": ["lˈeːvə"], "kloppen": ["klˈɔpə"], "groot": ["ɣrˈoːt"], "bed": ["bˈɛt"]})
    found = [forms[form][0] for form in ("leeft", "leefde", "geklopt", "grote", "bedden")]
    assert found == ["lˈeːft", "lˈeːvdə", "xəklˈɔpt", "ɣrˈoːtə", "bˈɛdə"]


def test_dictionaries_are_read_into_one_notation(tmp_path):
    (tmp_path / "cmudict.dict").write_text("zorble(2) Z AO1 R B AH0 L # invented\n")
    (tmp_path / "ipa-dict-nl.txt").write_text("blouwen\t/'blɑu.ʋən/\n", encoding="utf-8")
    (tmp_path / "wikipron-nl.tsv").write_text("heipen\tɦ ɛ i̯ p ə n\n", encoding="utf-8")
    assert list(READERS["en"](tmp_path)) == [("zorble", "zˈɔɹbəl")]
    assert list(READERS["nl"](tmp_path)) == [("blouwen", "blˈɑu̯ə"), ("heipen", "hɛi̯pə")]


def test_every_fourth_poet_is_held_out_and_a_star_goes_on_with_new_rhymes(tmp_path):
    folder = tmp_path / "chicago" / "english_raw"
    folder.mkdir(parents=True)
    for poet in "abcd":
        (folder / f"{poet}.txt").write_text("TITLE One\n\nRHYME a a *\n\nday\nway\nsea\ntree\n\nTITLE Two\n")
    [held_out] = read_stanzas(tmp_path, held_out=True)
    assert (held_out.poet, rhyming_pairs(held_out.scheme)) == ("d", {(0, 1), (2, 3)})
    assert [each.poet for each in read_stanzas(tmp_path, held_out=False)] == ["a", "b", "c"]


def test_the_models_learn_rhyme_from_stanzas():
    chance = random.Random(1)
    rhymes = [
        text.split() for text in ("day way say", "night light bright", "sea tree free", "cold gold old")
    ]

    def poem(poet):
        scheme = chance.choice(["abab", "aabb", "abba"])
        words = dict(zip("ab", (chance.sample(own, 2) for own in chance.sample(rhymes, 2)), strict=True))
        return Stanza("en", poet, [f"the {words[letter].pop()}" for letter in scheme], list(scheme))

    examples = [example(poem(poet)) for poet in "abc" for _ in range(200)]
    assert fit_weights(examples)["en"]["both same same"] > 0
    contexts = unseen_contexts(examples, [])
    network = fit_network(examples[20:], contexts[20:])
    for each, context in zip(examples[:20], contexts, strict=False):
        found = stanza.group(4, stanza.chances_of(context, network))
        assert rhyming_pairs(found) == rhyming_pairs(each.stanza.scheme)
