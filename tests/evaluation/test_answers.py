from humcad.evaluation.answers import Tally, read_task, score_answers


def task(*questions):
    """Each question is a list of (start bar, start offset, end bar, end offset)."""
    passage = '<passage start_bar="{}" start_offset="{}" end_bar="{}" end_offset="{}"/>'
    answers = ["".join(passage.format(*each) for each in places) for places in questions]
    question = '<question number="{}" type="t{}"><answer>{}</answer></question>'
    body = "".join(question.format(number, number % 2, answer) for number, answer in enumerate(answers))
    return read_task(f"<questions>{body}</questions>".encode())


def test_counts_are_pooled_and_matched_one_to_one():
    gold = task([(1, 1, 1, 2), (1, 3, 1, 4), (2, 1, 3, 1)], [(5, 1, 5, 1)], [(6, 1, 6, 1)])
    run = task([(1, 1, 1, 2), (1, 1, 1, 2), (1, 1, 1, 2), (2, 1, 2, 1)], [])
    tallies = score_answers(gold, [run])
    assert tallies == {"all": Tally(3, 5, 4, 1, 2), "t0": Tally(2, 4, 4, 1, 2), "t1": Tally(1, 1, 0, 0, 0)}
    assert tallies["all"].figures(2) == (0.5, 0.4, 4 / 9)


def test_an_empty_run_scores_nothing():
    assert Tally(1, 3, 0).figures(0) == (0, 0, 0)
