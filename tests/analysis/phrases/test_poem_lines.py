"""A poem is divided as a whole. The model's odds are given here, so that only the division is tested."""

from support import humdrum

from humcad.analysis.phrases.detect import Phrases
from humcad.analysis.phrases.poem_lines import divide_poem, read_poem
from humcad.analysis.phrases.verse_lines import DETECTED, VerseLines
from humcad.score.melody import main_melody
from humcad.score.score import Score


def lines(*verses):
    """In the first verse `/` follows a word after which the model is sure of an end, and `^` a likely one."""
    words = verses[0].split()
    chances = [0.99 if "/" in word else 0.55 if "^" in word else 0.02 for word in words]
    voices = [f"**kern *C: {f'{note} ' * len(words)}" for note in ("4C", "4e")]
    texts = [f"**text * {verse.replace('/', '').replace('^', '')}" for verse in verses]
    melody = main_melody(Score.from_text(humdrum(*voices, *texts)))
    ends = divide_poem(Phrases(list(range(len(words))), chances, []), read_poem(melody)).ends
    song = VerseLines(melody, ends, DETECTED)
    return [" ".join(sung.word.text for sung in line.words) for line in song.lines]


ONE = "The day is done and^ all the birds are still,/ The moon comes up and^ lights the far green hill,/"
TWO = "The night is long but we shall rest in peace, The sun will rise and all our cares will cease,"


def test_a_hymn_whose_lines_start_with_capitals_is_not_halved_where_it_has_none():
    assert [len(line.split()) for line in lines(f"{ONE} {ONE}", f"{TWO} {TWO}")] == [10] * 4


def test_a_hymn_without_capitals_is_divided_by_its_tune():
    first, second = (f"{verse} {verse}".lower().capitalize() for verse in (ONE.replace("^", "/"), TWO))
    assert [len(line.split()) for line in lines(first, second)] == [5] * 8


def test_a_german_noun_starts_no_line():
    poem = "Ich geh so still durchs^ Dorf^ und schau hin zu dem Tor,/ da steht ein Baum im Wind,/"
    assert lines(f"{poem} und wer ihn sieht, ist froh,/ weil er so schön da steht./")[0].endswith("dorf")
