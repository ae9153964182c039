"""Measures the conflict judge, without a server: python -m benchmarks.conflicts.evaluate DATA_FOLDER.

Each pair is read as two notes. `--write FOLDER` saves the pairs that were left out of fitting, in the data's layout.
"""

import argparse
import json
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.conflicts.matters import Pair
from benchmarks.conflicts.pairs import labelled, split
from threadkeep.extract.claims import read_turns
from threadkeep.extract.conflicts import Judge
from threadkeep.language.encoder import Encoder, Encoders
from threadkeep.language.vectors import pack
from threadkeep.language.words import language_of
from threadkeep.model.claims import Room, Speaker, Statement, Turn
from threadkeep.settings import Settings

OWNER = Speaker(1, "User")
NOW = datetime(2026, 1, 5, tzinfo=UTC)


def left_out(data: Path) -> dict[str, list[Pair]]:
    public = {name: split(labelled(data, name))[1] for name in ("dnli", "cdconv-zh")}
    return {"assistant": labelled(data, "assistant"), **public}


def statements(text: str, number: int, encoder: Encoder) -> list[Statement]:
    [reading] = read_turns([Turn(OWNER, text, NOW)], Room(None, [OWNER]), encoder)
    return [Statement(number, claim, number, text, NOW, True, pack(vector[None])) for claim, vector in reading.claims]


def measure(pairs: Sequence[Pair], encoders: Encoders, judge: Judge) -> dict[str, float]:
    flagged, seconds = [], 0.0
    for pair in pairs:
        is_english = language_of(pair.earlier + pair.later) == "en"
        encoder = encoders.get(encoders.english_id if is_english else encoders.multilingual_id)
        earlier, later = (statements(pair[side], side, encoder) for side in range(2))
        start = time.process_time()
        if any(judge.contradicted(claim, earlier, encoder.id).contradicted for claim in later):
            flagged.append(pair)
        seconds += time.process_time() - start
    right = sum(pair.conflict for pair in flagged)
    return {
        "precision": right / max(len(flagged), 1),
        "recall": right / sum(pair.conflict for pair in pairs),
        "ms_a_pair": 1000 * seconds / len(pairs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds conflicts/")
    parser.add_argument("--write", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    encoders = Encoders(Settings())
    judge = Judge(encoders)
    for name, pairs in left_out(options.data).items():
        if options.write:
            path = options.write / "conflicts" / f"{name}.jsonl"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(json.dumps(pair._asdict()) + "\n" for pair in pairs))
        else:
            figures = {key: round(value, 3) for key, value in measure(pairs, encoders, judge).items()}
            print(json.dumps({"set": name, "pairs": len(pairs), **figures}), flush=True)


if __name__ == "__main__":
    main()
