"""C@merata accuracy, through the commands.

usage: camerata_task.py FOLDER, which holds 2014/, 2015/ and training/ with their scores and questions
"""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

BIN = Path(__file__).parents[2] / "bin"


def command(name, *arguments, stdin=None):
    return subprocess.run(
        [sys.executable, BIN / name, *arguments], input=stdin, stdout=subprocess.PIPE
    ).stdout


def main(folder):
    for options in ([], ["--no-habits"]):
        for questions, gold in (("2014/questions.xml", "2014/gold.xml"), ("training/training_v1.xml",) * 2):
            answers = command("camerata", *options, "--questions", folder / questions)
            print(questions, *options)
            print(command("cadeval", "--gold", folder / gold, stdin=answers).decode())
        answered = ElementTree.fromstring(
            command("camerata", *options, "--questions", folder / "2015/questions.xml")
        )
        empty = [each.findtext("text") for each in answered if each.find("answer/passage") is None]
        print("2015/questions.xml", *options)
        print(f"{len(answered) - len(empty)} of {len(answered)} find a passage", *empty, "", sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
