"""Measures foresight, and the time that reading takes: `python -m benchmarks.claims DATA`.

With `--sample SEED CHAT...` it prints claims to be read beside their sources. `benchmarks.fit_claims` measures facts.
"""

import argparse
import json
import random
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from threadkeep.extract.claims import drafts_of, read_turns
from threadkeep.language.encoder import Encoder, Encoders
from threadkeep.model.claims import Room, Speaker, Turn
from threadkeep.settings import Settings

PAIR = Room("group_chat", [Speaker(1, "Ada"), Speaker(2, "Ben")])
SAMPLE_SIZES = {"fact": 100, "foresight": 50}
HOSTILE_TEXTS = {
    "short statements": "I live in Leeds and I will visit Rome on Friday. ",
    "long lists": "I like tea, " * 60 + "and jam. ",
    "pronouns": "I gave " + "the cat to it and " * 40 + "him. ",
    "brackets": '( " [ ' * 120 + "x. ",
    "one sentence": "I like tea and ",
    "chinese": "我明天要去上海出差，顺便看看我妈。",
}


def rows_of(path: Path) -> Iterator[dict]:
    return (json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line)


def in_sequence(turns: list[Turn]) -> list[Turn]:
    return [replace(turn, previous=turns[n - 1] if n else None) for n, turn in enumerate(turns)]


def load_chat(path: Path) -> tuple[Room, list[Turn]]:
    chat = json.loads(path.read_text(encoding="utf-8"))
    meta = chat["conversation_meta"]
    speakers = {
        sender: Speaker(number, details["full_name"], details.get("role") == "assistant")
        for number, (sender, details) in enumerate(meta["user_details"].items(), 1)
    }
    turns = [
        Turn(speakers[row["sender"]], row["content"], datetime.fromisoformat(row["create_time"]), row["message_id"])
        for row in chat["conversation_list"]
    ]
    return Room(meta["scene"], list(speakers.values())), in_sequence(turns)


def precision_recall(right: int, predicted: int, expected: int) -> dict[str, float]:
    figures = {"precision": right / predicted, "recall": right / expected, "f1": 2 * right / (predicted + expected)}
    return {name: round(value, 3) for name, value in figures.items()}


def foresight(path: Path, encoder: Encoder) -> dict[str, float]:
    """Whether a message yields foresight, and whether its last day is the labelled one."""
    cases = list(rows_of(path))
    turns = [Turn(PAIR.speakers[0], case["text"], datetime.fromisoformat(case["said_at"])) for case in cases]
    ends = [
        [str(claim.end or "") for claim, _ in reading.claims if claim.kind == "foresight"]
        for reading in read_turns(turns, PAIR, encoder)
    ]
    found = [(case, max(days)) for case, days in zip(cases, ends, strict=True) if days]
    dated = [case["end"] == end for case, end in found if case["end"]]
    right, expected = sum(case["foresight"] for case, _ in found), sum(case["foresight"] for case in cases)
    return precision_recall(right, len(found), expected) | {"last_day_right": round(sum(dated) / len(dated), 3)}


def reading_time(folder: Path) -> dict[str, float]:
    """CPU time without the encoder, for each message of a person. An assistant's are not read."""
    chats = [load_chat(path) for path in sorted(folder.glob("*.json"))]
    turns = [(turn, room) for room, turns in chats for turn in turns if not turn.speaker.assistant]
    for turn, room in turns[:50]:  # loads the tables
        drafts_of(turn, room)
    started = time.process_time()
    for turn, room in turns:
        drafts_of(turn, room)
    return {
        "ms_a_message": round(1000 * (time.process_time() - started) / len(turns), 3),
        "characters": sum(len(turn.text) for turn, _ in turns) // len(turns),
    }


def growth() -> Iterator[dict]:
    """CPU seconds for a tenth of a megabyte and for a whole one, in the shapes of text that cost most."""
    for shape, unit in HOSTILE_TEXTS.items():
        seconds = []
        for size in (100_000, 1_000_000):
            turn = Turn(PAIR.speakers[0], unit * (size // len(unit.encode())), datetime.now(UTC))
            started = time.process_time()
            drafts_of(turn, PAIR)
            seconds.append(round(time.process_time() - started, 2))
        yield {"text": shape, "seconds": seconds}


def print_sample(paths: list[Path], seed: int, encoder: Encoder) -> None:
    drawn = []
    for room, turns in map(load_chat, paths):
        spoken = [turn for turn in turns if not turn.speaker.assistant]
        for turn, reading in zip(spoken, read_turns(spoken, room, encoder), strict=True):
            drawn += [(claim, turn) for claim, _ in reading.claims]
    for kind, size in SAMPLE_SIZES.items():
        pool = [(claim, turn) for claim, turn in drawn if claim.kind == kind]
        for number, (claim, turn) in enumerate(random.Random(seed).sample(pool, min(size, len(pool))), 1):
            source = turn.text[max(0, claim.span[0] - 60) : claim.span[1] + 60]
            print(f"{kind} {number}: {claim.text}\n    {turn.time.date()} {turn.speaker.name}: {source!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="the folder of labelled data, or the chats to sample")
    parser.add_argument("--sample", type=int, metavar="SEED")
    options = parser.parse_args()
    encoders = Encoders(Settings())
    encoder = encoders.get(encoders.english_id)
    if options.sample is not None:
        print_sample(options.paths, options.sample, encoder)
        return
    data = options.paths[0]
    print(json.dumps({"set": "foresight", **foresight(data / "foresight" / "assistant.jsonl", encoder)}))
    for name in ("locomo", "realtalk", "beam", "memdaily-zh"):
        print(json.dumps({"set": name, **reading_time(data / "recall" / name)}))
    for figures in growth():
        print(json.dumps(figures))


if __name__ == "__main__":
    main()
