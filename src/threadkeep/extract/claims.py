"""Draws facts and foresight from messages and notes.

A language's grammar finds the remarks in the speaker's own sentences, `drafts` decides what each one is, and `worth`
drops the small talk.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from threadkeep.extract.drafts import Draft, draft
from threadkeep.extract.languages import GRAMMARS, nearest_grammar
from threadkeep.extract.prose import LONGEST_SENTENCE, own_sentences, prose_sentences
from threadkeep.extract.remarks import Remark
from threadkeep.extract.worth import is_worth_keeping
from threadkeep.language.chinese.words import HAN
from threadkeep.language.encoder import Encoder
from threadkeep.language.sentences import sentences
from threadkeep.language.vectors import Vectors
from threadkeep.language.words import language_of, terms
from threadkeep.model.claims import Claim, Room, Span, Turn, overlap

VERSION = 1

_TURNS_AT_ONCE = 32
_FEWEST_QUOTED_TERMS = 4
_MOST_QUOTATIONS = 5
_JOINT_BEFORE = re.compile(
    r"(?:[\s,;，；、—–]|-\s|\b(?:and|but|so|also|because|plus|though)\b|但是?|而且|并且)*+", re.I
)
_LONGEST_JOINT = 24


@dataclass(frozen=True, slots=True)
class Reading:
    vectors: Vectors  # the message's passages
    claims: list[tuple[Claim, Vectors]]  # each with one unit vector


def read_turns(turns: Sequence[Turn], room: Room, encoder: Encoder) -> Iterator[Reading]:
    """Each turn is encoded once, and its claims take their vectors from that pass.

    The encoder works on one part while the rules read the next, and goes on until the first reading is asked for.
    """
    longest_first = sorted(range(len(turns)), key=lambda number: -len(turns[number].text))
    drafted: dict[int, list[Draft]] = {}
    encodings = []
    for start in range(0, len(turns), _TURNS_AT_ONCE):
        part = {number: drafts_of(turns[number], room) for number in longest_first[start : start + _TURNS_AT_ONCE]}
        spans = [[each.claim.span for each in drafts] for drafts in part.values()]
        encodings.append(encoder.start([turns[number].text for number in part], spans))
        drafted |= part

    def readings() -> Iterator[Reading]:
        encoded = dict(zip(longest_first, chain(*encodings), strict=True))
        for number in range(len(turns)):
            pairs = zip(drafted[number], encoded[number].spans, strict=True)
            claims = [(each.claim, vector) for each, vector in pairs if is_worth_keeping(each, vector, encoder.name)]
            yield Reading(encoded[number].passages, claims)

    return readings()


def drafts_of(turn: Turn, room: Room) -> list[Draft]:
    if turn.speaker.assistant:
        return []
    found = _note_drafts(turn, room) if room.scene is None else _message_drafts(turn, room)
    kept = (each for each in found if not any(overlap(each.claim.span, span) for span in turn.rejected))
    return list({each.claim.span: each for each in kept}.values())


def _message_drafts(turn: Turn, room: Room) -> Iterator[Draft]:
    grammar = GRAMMARS.get(language_of(turn.text))
    if grammar is None:
        statements = (span for span in prose_sentences(turn.text) if _is_quotable(turn.text[slice(*span)]))
        yield from (_quoted(turn, room, span) for span in islice(statements, _MOST_QUOTATIONS))
        return
    for remark in grammar.remarks(turn, room, own_sentences(turn.text, grammar.cues_of)):
        if drafted := draft(remark, turn, room) or (remark.premise and draft(remark.premise, turn, room)):
            yield drafted


def _is_quotable(sentence: str) -> bool:
    is_question = sentence.endswith(("?", "？", "؟"))
    return not is_question and len(sentence) <= LONGEST_SENTENCE and len(terms(sentence)) >= _FEWEST_QUOTED_TERMS


def _note_drafts(turn: Turn, room: Room) -> Iterator[Draft]:
    """A note was written to be kept, so a sentence that the grammar makes nothing of is quoted."""
    grammar = GRAMMARS.get(language_of(turn.text))
    spans = list(prose_sentences(turn.text, with_passages=True)) or [(0, len(turn.text))]
    readable = [(start, end) for start, end in spans if end - start <= LONGEST_SENTENCE]
    remarks = list(grammar.remarks(turn, room, readable))[::-1] if grammar else []
    for span in spans:
        if not remarks or remarks[-1].span[0] >= span[1]:
            yield _quoted(turn, room, span)
        while remarks and remarks[-1].span[0] < span[1]:
            yield from filter(None, [draft(remarks.pop(), turn, room)])


def _quoted(turn: Turn, room: Room, span: Span) -> Draft:
    words = turn.text[slice(*span)]
    if len(words) > LONGEST_SENTENCE:
        words = f"{words[:LONGEST_SENTENCE]}…"
    remark = Remark(span, f"{turn.speaker.name}: “{words}”", "other", turn.speaker)
    if room.scene:
        return Draft(Claim("fact", span, remark.text, turn.speaker.id, "event"), remark, certain=True)
    aspect = "allergy" if "allergy" in nearest_grammar(words).cues_of(words) else None
    return Draft(Claim("fact", span, remark.text, turn.speaker.id, "persona", aspect), remark, certain=True)


def without_spans(text: str, spans: Sequence[Span]) -> str:
    """A note with these claims cut out, along with the "and" that joined each to the rest of its sentence."""
    kept: list[str] = []
    position = 0
    ordered = sorted(spans)
    for start, end in sentences(text):
        cuts = [(max(a, start) - start, min(b, end) - start) for a, b in ordered if overlap((a, b), (start, end))]
        sentence = _cut(text[start:end], cuts) if cuts else text[start:end]
        if sentence:
            kept += [text[position:start] if kept else "", sentence]
        position = end
    return "".join(kept)


def _cut(sentence: str, cuts: list[Span]) -> str:
    body = sentence.rstrip(".!?。！？")
    gaps = zip([0] + [end for _, end in cuts], [start for start, _ in cuts] + [len(body)], strict=True)
    pieces = [(start, piece) for start, end in gaps if (piece := _without_joints(body[start:end]))]
    pieces = [(start, piece) for start, piece in pieces if terms(piece)]
    if not pieces:
        return ""
    grammar = nearest_grammar(sentence)
    text = grammar.phrasebook().wording["and"].join(piece for _, piece in pieces)
    if pieces[0][0]:  # the subject may have gone with the first claim
        text = grammar.with_subject(text, sentence)
    return text + sentence[len(body) :]


def _without_joints(piece: str) -> str:
    opening = _JOINT_BEFORE.match(piece)
    piece = piece[opening.end() if opening else 0 :]
    tails = range(max(0, len(piece) - _LONGEST_JOINT), len(piece))
    return piece[: next((start for start in tails if _JOINT_BEFORE.fullmatch(piece, start)), None)]


def sentences_naming(text: str, names: Sequence[str]) -> list[Span]:
    """The sentences that hold any of these names as a whole word. Chinese has no spaces to mark where one ends."""
    patterns = [_whole_word(name.strip()) for name in names if name.strip()]
    if not patterns:
        return []
    mentions = [found.span() for found in re.finditer("|".join(patterns), text, re.IGNORECASE)][::-1]
    named = []
    for span in sentences(text):
        while mentions and mentions[-1][1] <= span[0]:
            mentions.pop()
        if mentions and overlap(mentions[-1], span):
            named.append(span)
    return named


def _whole_word(name: str) -> str:
    letter = rf"[^\W_{HAN}\u3040-\u30ff\uac00-\ud7af\u0e00-\u0e7f]"
    before = f"(?<!{letter})" if re.match(letter, name[0]) else ""
    after = f"(?!{letter})" if re.match(letter, name[-1]) else ""
    return before + r"\s+".join(map(re.escape, name.split())) + after
