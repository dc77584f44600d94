from support import humdrum, pipe, run, table, tokens

TUNE = humdrum(
    "**kern *G: *M6/8 8dd =1 4g 8b 4b 8r =2 4.a 4.g",
    "**text * *lang:NL De =1 mo- -len staat . =2 zo laat",
)


def test_trigrams_of_notes_and_of_pitches():
    assert tokens(pipe(TUNE, "trigrams"), "trigram") == ["5 1 3", "1 3 3", "3 3 2", "3 2 1"]
    assert tokens(pipe(TUNE, "trigrams --pitch"), "trigram") == ["5 1 3", "1 3 2", "3 2 1"]


def test_every_feature_of_a_trigram():
    assert tokens(pipe(TUNE, "cadfeat"), "cadfeat")[0] == (
        "degree1=5 degree2=1 degree3=3 range=4 contrast=0 leap=1 up1=0 up2=1 up=0 down1=1 down2=0 down=0 "
        "largesmall=1 turn=1 strength1=0.25 strength2=1 strength3=0.25 minstrength=0.25 rest1=0 rest2=0 "
        "rest3=0 shortlong1=1 shortlong2=0 meter=6/8 rhyme1=0 rhyme2=0 rhyme3=0 stress1=0 stress2=1 "
        "stress3=0 distance1=0 distance2=1 distance3=2"
    )


def test_rests_and_rhymes_by_group_and_by_name():
    rows = table(pipe(TUNE, "cadfeat --group contextual --feature rhyme3 --table"))
    assert list(rows[0])[3:] == ["rest3", "rhyme3", "distance1", "distance2", "distance3"]
    assert [row["rest3"] + row["rhyme3"] + row["distance3"] for row in rows] == ["002", "110", "001", "110"]


def test_it_follows_the_trigram_spine():
    corrected = pipe(TUNE, "trigrams --pitch").replace("3 2 1", "7 6 5")
    assert tokens(pipe(corrected, "cadfeat --feature degree3"), "cadfeat") == [
        "degree3=3",
        "degree3=2",
        "degree3=5",
    ]


def test_it_follows_the_rhyme_spine():
    corrected = pipe(TUNE, "rhyme").replace("\ta\n", "\t.\n")
    assert set(tokens(pipe(corrected, "cadfeat --feature rhyme3"), "cadfeat")) == {"rhyme3=0"}


def test_the_papers_method_follows_the_feature_spine():
    described = pipe(TUNE, "cadfeat")
    command = "cadence --method paper --table --threshold 0"
    assert pipe(described.replace("rest3=0", "rest3=1"), command) != pipe(described, command)


def test_no_meter_gives_no_strength():
    assert tokens(pipe(humdrum("**kern 4c 4d 4e"), "cadfeat --feature meter,strength1"), "cadfeat") == [
        "strength1=none meter=none"
    ]


def test_an_unknown_group_lists_the_known():
    done = run("cadfeat", "--group", "colour", stdin=TUNE)
    assert done.status == 2
    assert "narmour" in done.err
