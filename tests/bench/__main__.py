"""`python -m tests.bench [TOPIC…]` measures, and prints a Markdown table."""

import argparse
import importlib
import random
import tempfile
from pathlib import Path

from tests.bench.setting import Bench

TOPICS = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "\ndef run(" in path.read_text()
)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench")
    parser.add_argument(
        "topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}; all by default"
    )
    parser.add_argument("--sizes", default="1000,120000", help="library sizes, such as 1000,120000,1000000")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="fresh by default")
    parser.add_argument("--keep", type=Path, help="a folder that keeps generated libraries between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(folder, options.seed, [int(size) for size in options.sizes.split(",")])
        print(f"Seed {bench.seed}\n\n| Work | Measured | Target | Beside |\n|---|---|---|---|", flush=True)
        for topic in options.topics or TOPICS:
            with bench.topic():
                for figure in importlib.import_module(f"tests.bench.{topic}").run(bench):
                    print(figure, flush=True)


main()
