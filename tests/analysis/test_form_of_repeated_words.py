from support import humdrum

import humcad


def test_a_line_whose_words_are_sung_again_has_the_letter_of_its_first_statement():
    tune = "4c 4d 4e 4g} 4a 4g 4f 4d} 4c 4d 4e 4g} 4cc 4b 4dd 4cc}"
    words = "Sun on the hill rain in my yard wind through tall trees wind through tall trees"
    lied = humdrum("**kern *M4/4" + " 4C 4G" * 8, "**kern *M4/4 " + tune, "**text * " + words)
    assert [(line["notes"], line["form"]) for line in humcad.read(lied).lines] == [
        (4, "A"),
        (4, "B"),
        (8, "A"),
    ]
