"""Measure the accuracy figures of the manual again, and fail if one has dropped.

A topic is a module in topics/. It has PAGE, the page of man/ with its tables, and `measure(corpora, work)`,
which yields what figures.py describes. `work` is a folder that is kept between runs. A topic that trains a
model has TOLERANCE too, since another processor gives other weights.
"""

import sys
import traceback
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path[1:1] = [str(ROOT), str(HERE.parent)]

from figures import Page

TOPICS = sorted(path.stem for path in HERE.glob("topics/*.py"))


def check(name, topic, page, corpora, work):
    """Print a line for each figure, and say whether all hold."""
    verdicts = []
    for row, figures in topic.measure(corpora, work):
        for column, value in figures.items():
            verdict, old, new = page.compare(row, column, value, getattr(topic, "TOLERANCE", 0))
            print(
                name,
                row if isinstance(row, str) else ", ".join(row),
                column,
                old,
                new,
                verdict,
                sep="\t",
                flush=True,
            )
            verdicts.append(verdict)
    return "DROPPED" not in verdicts


def main():
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path, help="laid out as man/models.md says")
    parser.add_argument("topics", nargs="*", help="of " + ", ".join(TOPICS))
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build/accuracy", help="where trained models are kept"
    )
    parser.add_argument("--update", action="store_true", help="write the new figures into the manual")
    options = parser.parse_intermixed_args()
    if set(options.topics) - set(TOPICS) or not options.corpora.is_dir():
        parser.error("give a folder, then any of " + ", ".join(TOPICS))
    options.work.mkdir(parents=True, exist_ok=True)
    pages, failed = {}, []
    for name in options.topics or TOPICS:
        try:
            topic = import_module(f"topics.{name}")
            page = pages.setdefault(topic.PAGE, Page(ROOT / "man" / topic.PAGE))
            holds = check(name, topic, page, options.corpora.resolve(), options.work.resolve())
        except Exception:
            traceback.print_exc()
            holds = False
        failed += [name] * (not holds)
    for page in pages.values():
        if options.update:
            page.save()
        if page.unmeasured and not options.topics:
            failed.append(f"{page.path.name}:{page.unmeasured[0].line + 1} is measured by no topic")
    return "failed: " + ", ".join(failed) if failed else 0


if __name__ == "__main__":
    sys.exit(main())
