"""Prints a seeded random sample of episodes above their messages, to be read: `python -m benchmarks.episodes CHAT...`.

Each GroupChatFormat file gives the same number of episodes.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from threadkeep import Threadkeep

SHOWN_LENGTH = 400  # characters of each message


def sample(keep: Threadkeep, path: Path, options: argparse.Namespace) -> Iterator[str]:
    chat = json.loads(path.read_bytes())
    whole = chat["conversation_list"]
    chat["conversation_list"] = whole[int(options.start * len(whole)) :][: options.messages]
    group = chat["conversation_meta"]["group_id"] = f"{path.parent.name}-{path.stem}"
    keep.import_chat(chat, chat["conversation_meta"]["scene"])
    messages = {message["message_id"]: message for message in chat["conversation_list"]}
    episodes = keep.memories(group_id=group, kind="episode", order="oldest", limit=500).memories
    for episode in random.Random(options.seed).sample(episodes, min(options.each, len(episodes))):
        yield f"\n## {group}: {episode.title}\n{episode.text}"
        for message in map(messages.__getitem__, episode.message_ids):
            yield f"    {message['sender']}: {' '.join(message['content'].split())[:SHOWN_LENGTH]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chats", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=3, help="episodes from each file")
    parser.add_argument("--messages", type=int, default=100, help="read at most this many of each file")
    parser.add_argument("--start", type=float, default=0, help="skip this share of each file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Threadkeep(f"{folder}/keep.db", background=False) as keep:
        for path in options.chats:
            print(*sample(keep, path, options), sep="\n", flush=True)


if __name__ == "__main__":
    main()
