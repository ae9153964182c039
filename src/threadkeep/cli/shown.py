"""Results, as a person reads them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from threadkeep.cli.output import count, say, warn

if TYPE_CHECKING:
    from threadkeep.model.clusters import ClusterPage
    from threadkeep.model.conflicts import ChangePage, Conflict, ConflictPage
    from threadkeep.model.groups import GroupPage, ImportSummary
    from threadkeep.model.memories import Memory, MemoryPage
    from threadkeep.model.notes import AddedNote, ChangedNote, Revision
    from threadkeep.model.privacy import AuditPage, Receipt
    from threadkeep.model.profiles import Profile
    from threadkeep.model.recall import Recall

MOST_CITED = 4
MOST_NAMED = 3


def memory(shown: Memory, lead: str = "") -> None:
    if shown.title:
        say(shown.title, bold=True)
    say(f"{shown.speaker}: {shown.text}" if shown.kind == "message" else shown.text)
    days = " to ".join(dict.fromkeys(str(day) for day in (shown.start, shown.end) if day))
    cited = (
        shown.message_ids
        if len(shown.message_ids) <= MOST_CITED
        else [shown.message_ids[0], "…", shown.message_ids[-1]]
    )
    _details(
        lead,
        f"{shown.kind} {shown.id}",
        f"said {shown.time:%Y-%m-%d}",
        days and f"about {days}",
        shown.status,
        *(f"in conflict {id}" for id in shown.conflict_ids),
        shown.group_id and f"{shown.group_id}: {' '.join(cited)}",
    )


def memories(page: MemoryPage) -> None:
    for each in page.memories:
        memory(each)
    _total(page.memories, page.total)


def recall(found: Recall) -> None:
    for hit in found.hits:
        memory(hit, f"score {hit.score:.2f}")
        if hit.explanation:
            _details(*(f"{name} {share:+.2f}" for name, share in hit.explanation.items()))
    _total(found.hits, len(found.hits))
    _warnings(found.warnings)


def profile(found: Profile) -> None:
    say(found.context or f"Nothing is known of {found.user_id} yet.")


def groups(page: GroupPage) -> None:
    for group in page.groups:
        say(f"{group.group_id}  {group.name or ''}".rstrip(), bold=True)
        _details(
            group.scene, count(group.messages, "message"), group.pending and f"{group.pending:,} pending", group.error
        )
    _total(page.groups, page.total)


def changes(page: ChangePage) -> None:
    for change in page.changes:
        say(change.change.capitalize(), bold=True)
        memory(change.before, "before")
        memory(change.after, "after")
    _total(page.changes, page.total)


def clusters(page: ClusterPage) -> None:
    for cluster in page.clusters:
        say(f"{cluster.subject or 'The group'}: {cluster.attribute.replace('_', ' ')}", bold=True)
        for claim in cluster.claims:
            memory(claim)
    _total(page.clusters, page.total)


def conflict(found: Conflict) -> None:
    say(f"Conflict {found.id}, {found.status}", bold=True)
    for side in found.sides:
        memory(side, "winner" if side.id == found.winner_id else "")


def conflicts(page: ConflictPage) -> None:
    for each in page.conflicts:
        conflict(each)
    _total(page.conflicts, page.total)


def added_note(added: AddedNote) -> None:
    if added.memory:
        memory(added.memory, added.status.replace("_", " "))
    else:
        say("Skipped: it dates from before it was forgotten.")
    _warnings([*added.warnings, *([f"Masked {count(added.masked, 'secret')}."] if added.masked else [])])


def changed_note(changed: ChangedNote) -> None:
    memory(changed.memory, f"changed {', '.join(changed.changed_fields) or 'nothing'}")


def revisions(found: Sequence[Revision]) -> None:
    for revision in found:
        say(f"{revision.time:%Y-%m-%d %H:%M} {revision.event}")
        for name, values in revision.diff.items():
            say(f"{name}: {values.get('old', '…')} → {values.get('new', '…')}", indent=4)


def receipt(found: Receipt) -> None:
    removed = ", ".join(f"{kind} {number:,}" for kind, number in found.removed.items()) or "nothing"
    say(f"{'Would remove' if found.dry_run else 'Removed'}: {removed}.")
    if found.id:
        _details(f"receipt {found.id}", found.action, f"{found.time:%Y-%m-%d %H:%M}", found.reason)


def audit(page: AuditPage) -> None:
    for each in page.receipts:
        receipt(each)
    _total(page.receipts, page.total)


def validated(summary: ImportSummary) -> None:
    say(f"Valid: {_contents(summary)}. Nothing was stored.")
    _remarks(summary)


def imported(summary: ImportSummary) -> None:
    outcomes = {
        "already stored": summary.skipped - summary.erased,
        "edited": summary.edited,
        "skipped as once erased (see --include-erased)": summary.erased,
    }
    told = [f"{summary.added:,} added", *(f"{number:,} {what}" for what, number in outcomes.items() if number)]
    say(f"Imported {_contents(summary)}: {', '.join(told)}.")
    if summary.masked:
        say(f"Masked {count(summary.masked, 'secret')}.")
    _remarks(summary)


def _details(*parts: object) -> None:
    say(" · ".join(str(part) for part in parts if part), indent=4, dim=True)


def _contents(summary: ImportSummary) -> str:
    ids = summary.group_ids
    if not ids:
        return count(summary.found, "note" if summary.found else "message")
    return (
        f"{count(summary.found, 'message')} in {', '.join(ids) if len(ids) <= MOST_NAMED else count(len(ids), 'group')}"
    )


def _remarks(summary: ImportSummary) -> None:
    if summary.left_out:
        say(f"Left out: {', '.join(f'{reason} {number:,}' for reason, number in summary.left_out.items())}.")
    _warnings(summary.warnings)


def _warnings(warnings: Sequence[str]) -> None:
    for warning in warnings:
        warn(f"Warning: {warning}")


def _total(listed: Sequence[object], total: int) -> None:
    if not total:
        say("Nothing found.")
    elif len(listed) < total:
        say(f"{len(listed):,} of {total:,}. For more, use --limit and --offset.", dim=True)
