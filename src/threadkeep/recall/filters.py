"""Which rows a request may return."""

import time

import numpy as np

from threadkeep.model.recall import RecallRequest
from threadkeep.model.rows import CATEGORIES, EPISODE, FORESIGHT, KINDS, MESSAGE, NOTE, to_micros
from threadkeep.recall.arrays import Mask
from threadkeep.recall.question import Question
from threadkeep.recall.terms import labels
from threadkeep.recall.timeline import Rows


def allowed(rows: Rows, timeline: Rows, request: RecallRequest, question: Question, subject: int | None) -> Mask:
    """By place in `rows`."""
    mask = np.zeros(len(KINDS), np.bool_)
    mask[[KINDS.index(kind) for kind in request.kinds]] = True
    mask = mask[rows["kind"]]
    if subject is not None:
        mask &= _theirs(rows, timeline, subject)
    if request.since:
        mask &= rows["time"] >= to_micros(request.since)
    if request.until:
        mask &= rows["time"] <= to_micros(request.until)
    return mask & _labelled(rows, request) & _standing(rows, request, question)


def _theirs(rows: Rows, timeline: Rows, person: int) -> Mask:
    """What is about them, what they voiced for their group, and the episodes that they spoke in."""
    mask: Mask = (rows["subject"] == person) | ((rows["subject"] == 0) & (rows["speaker"] == person))
    if (episodes := rows["kind"] == EPISODE).any():
        mask[episodes] = np.isin(rows["id"][episodes], timeline["episode"][timeline["speaker"] == person])
    return mask


def _labelled(rows: Rows, request: RecallRequest) -> Mask:
    # A row needs one label or category from each of these.
    needs = [
        (labels(tags=request.tags), request.tags),
        ([label for name in request.event_types for label in labels(event_type=name)], request.event_types),
        ([label for name in request.sources for label in labels(source=name)], []),
        *(([label], []) for label in labels(metadata=request.metadata)),
    ]
    mask = np.ones(len(rows), np.bool_)
    for wanted, categories in needs:
        if wanted:
            in_category = np.array([category in categories for category in CATEGORIES])[rows["category"]]
            mask &= rows.table.labelled(wanted)[rows.slots] | in_category
    return mask


def _standing(rows: Rows, request: RecallRequest, question: Question) -> Mask:
    """Neither expired nor retired. What has lapsed is still history, and a question about the past may have it."""
    mask = np.ones(len(rows), np.bool_)
    looks_back = question.asks_past or bool(request.since or request.until)
    if rows.table["expires"].any():
        # Expiry is a promise to the person, so naming an earlier `now` does not undo it.
        mask &= (rows["expires"] == 0) | (rows["expires"] > max(to_micros(request.now), time.time_ns() // 1000))
    if rows.table["retired"].any():
        retired = (rows["retired"] != 0) & (rows["kind"] != MESSAGE)
        if request.as_of:
            retired &= rows["retired"] <= to_micros(request.as_of)
        mask &= ~(retired & (rows["kind"] == NOTE) if question.asks_past else retired)
    if "foresight" in request.kinds:
        foresight = rows["kind"] == FORESIGHT
        over = foresight & (rows["last_day"] != 0) & (rows["last_day"] < question.today)
        if request.current_only:
            mask &= ~over & ~(foresight & (rows["first_day"] > question.today))
        elif not looks_back:
            mask &= ~over | rows["promise"]  # an overdue promise is still owed
    return mask
