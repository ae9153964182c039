"""Runs the LLM's whole path against the endpoint in THREADKEEP_LLM_URL, and scores its answers.

    python -m benchmarks.llm FOLDER [--chats 1] [--messages 40] [--questions 20] [--enrich]

FOLDER holds NAME.json in GroupChatFormat, and NAME.questions.jsonl with rows of `question`, `answer` and `evidence`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from threadkeep import Threadkeep
from threadkeep.language.words import terms
from threadkeep.llm import BadAnswer


def word_f1(given, expected):
    ours, theirs = Counter(terms(given)), Counter(terms(expected))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def score(keep, group_id, row, now):
    try:
        found = keep.answer(row["question"], group_id=group_id, now=now)
    except BadAnswer:
        return {"answered": 0, "word_f1": 0, "cites_evidence": 0}
    cited = {id for hit in found.citations for id in hit.message_ids}
    return {
        "answered": found.answer is not None,
        "word_f1": word_f1(found.answer or "", str(row["answer"])),
        "cites_evidence": not cited.isdisjoint(row["evidence"]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chats", type=int, help="only the first so many")
    parser.add_argument("--messages", type=int, help="only the first so many of each chat")
    parser.add_argument("--questions", type=int, help="only the first so many of each chat")
    parser.add_argument("--enrich", action="store_true", help="enrich each chat before asking")
    options = parser.parse_args()
    scores = []
    with TemporaryDirectory() as folder, Threadkeep(f"{folder}/llm.db", background=False) as keep:
        keep.engine.llm.require()
        for path in sorted(options.folder.glob("*.json"))[: options.chats]:
            chat = json.loads(path.read_bytes())
            messages = chat["conversation_list"] = chat["conversation_list"][: options.messages]
            group_id = keep.import_chat(chat, chat["conversation_meta"]["scene"]).group_id
            if options.enrich:
                print(keep.enrich().model_dump_json())
            rows = list(map(json.loads, path.with_suffix(".questions.jsonl").read_bytes().splitlines()))
            if options.messages:  # ask only what the slice can answer
                kept = {message["message_id"] for message in messages}
                rows = [row for row in rows if kept.issuperset(row["evidence"])]
            scores += [score(keep, group_id, row, messages[-1]["create_time"]) for row in rows[: options.questions]]
        means = {name: round(fmean(each[name] for each in scores), 3) for name in (scores[0] if scores else ())}
        print(json.dumps({"questions": len(scores), **means, **keep.status().enrichment.today.model_dump()}))


if __name__ == "__main__":
    main()
