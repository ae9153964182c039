"""Fits the ranker and measures it: `python -m benchmarks.recall DATA [--cache FOLDER] [--only fit folds ...]`.

`DATA/recall/SET/` holds chats in GroupChatFormat, each beside a `NAME.questions.jsonl` of `{question, kind, evidence}`.
Every figure but the in-sample one comes from a ranker that was fitted without the chat in question.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from benchmarks.recall import figures
from benchmarks.recall.figures import Answer, by_set, show
from benchmarks.recall.fitting import Fit, Look, unanswerable
from benchmarks.recall.sets import FOLDS, Asker, Case, read_chats
from threadkeep.recall import strategies
from threadkeep.recall.arrays import best
from threadkeep.recall.ranker import FITTED, Ranker

PARTS = ("fit", "folds", "sets", "ablation")


def answer(ranker: Ranker, case: Case, again: bool = False) -> Answer:
    round = ranker.first_round(case.survey, case.everything)
    round = ranker.second_round(round, case.everything) if again else round
    order = best(round.scores, len(round.scores))
    return Answer(case, round.pool.places[order], ranker.chances(round)[order])


def fit(cases: Sequence[Case]) -> None:
    ranker = Fit(cases).ranker()
    ranker.save(FITTED)
    show("In sample", {"hybrid": by_set(answer(ranker, case) for case in cases if case.view == "chat")})


def folds(cases: Sequence[Case], together: Sequence[Case]) -> None:
    answers, strays = defaultdict(list), []
    unanswered = list(unanswerable([case for case in cases if case.view == "chat"][::2]))
    for fold in range(FOLDS):
        ranker = Fit([case for case in cases if case.chat.fold != fold]).ranker()
        for case in (case for case in (*cases, *together) if case.chat.fold == fold):
            answers["hybrid" if case.view == "chat" else f"hybrid, {case.view}"].append(answer(ranker, case))
            if case.view == "chat":
                answers["agentic"].append(answer(ranker, case, again=True))
        strays += [answer(ranker, case) for case in unanswered if case.chat.fold == fold]
    plain = {name: [_unlearned(name, each.case) for each in answers["hybrid"]] for name in ("keyword", "vector", "rrf")}
    show("Chats left out", {name: by_set(found) for name, found in (plain | answers).items()})
    show("Threshold", figures.thresholds(answers["hybrid"], strays))
    show("Context", figures.contexts(answers["hybrid"]))


def sets(cases: Sequence[Case]) -> None:
    answers = defaultdict(list)
    for name in sorted({case.chat.set for case in cases}):
        fitted = Fit([case for case in cases if case.chat.set != name])
        for case in (case for case in cases if case.chat.set == name):
            answers[case.view].append(Answer(case, Look.of(*fitted.look(case)).ranked(fitted.first)))
    show("Whole set left out", {f"hybrid, {view}": by_set(found) for view, found in answers.items()})


def ablation(cases: Sequence[Case]) -> None:
    """One network is fitted for each row instead of several, so these figures are a little lower and noisier."""
    answers = defaultdict(list)
    for fold in range(FOLDS):
        fitted = Fit([case for case in cases if case.chat.fold != fold])
        held = {case: Look.of(*fitted.look(case)) for case in cases if case.chat.fold == fold}
        answers["linear model alone"] += [Answer(case, look.places) for case, look in held.items()]
        signals = fitted.look(cases[0])[1]
        stops = dict(zip(signals, accumulate(map(len, signals.values())), strict=True))
        columns = {f"without {name}": range(stop - len(signals[name]), stop) for name, stop in stops.items()}
        for name, dropped in ({"all signals": range(0)} | columns).items():
            network = fitted.network([_without(look, dropped) for look in fitted.looks], members=1)
            answers[name] += [Answer(case, _without(look, dropped).ranked(network)) for case, look in held.items()]
    show("Ablation", {name: by_set(found) for name, found in answers.items()})


def _without(look: Look, columns: range) -> Look:
    return Look(look.places, np.delete(look.matrix, columns, axis=1))


def _unlearned(strategy: str, case: Case) -> Answer:
    survey = case.survey
    scored = strategies.score(strategy, survey.timeline, survey.matches, survey.derived, case.everything)
    return Answer(case, scored.places[best(scored.relevance, 10)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the imported chats between runs; empty it after a change")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="`fit` rewrites the shipped ranker")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        chats, asker = read_chats(options.data, cache), Asker(cache)
        spoken = [case for chat in chats for case in asker.chat(chat)]
        cases = spoken + [case for chat in chats for case in asker.notes(chat)]
        together = asker.together([chat for chat in chats if chat.is_between_people])
        asker.save()
    runs = {
        "fit": lambda: fit(cases),
        "folds": lambda: folds(cases, together),
        "sets": lambda: sets(cases),
        "ablation": lambda: ablation(spoken),
    }
    for part in options.only:
        runs[part]()


if __name__ == "__main__":
    main()
