"""python -m benchmarks.speed DATA [SECTION...]: prints a Markdown table. Run it on an otherwise idle machine."""

import argparse
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cluster import Cluster
from benchmarks.speed import chats, large, load, operations

SECTIONS = (chats.imports, chats.recalls, load.load, large.large, operations.operations, large.million, load.soak)


def main():
    sections = {section.__name__: section for section in SECTIONS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds recall/SET/NAME.json and NAME.questions.jsonl")
    parser.add_argument("sections", nargs="*", default=list(sections), help=f"any of {', '.join(sections)}")
    parser.add_argument("--peer", action="append", default=[], help="a command that measures a peer, and prints JSON")
    parser.add_argument("--postgres", action="store_true", help="time the operations on PostgreSQL too")
    options = parser.parse_args()
    print("| Work | Measured |\n|---|---|")
    for name in options.sections:
        with TemporaryDirectory() as folder, ExitStack() as stack:
            files = (f"{folder}/{number}.db" for number in count())
            extras = {"peers": options.peer} if name == "recalls" else {}
            if name == "operations" and options.postgres:
                cluster = stack.enter_context(Cluster(fsync=True))
                extras = {"postgres": lambda cluster=cluster: cluster.url(cluster.create())}
            sections[name](options.data, files.__next__, **extras)


main()
