"""Threadkeep, embedded in a Python program."""

import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from threadkeep.engine import (
    access,
    activity,
    answers,
    clusters,
    conflicts,
    enrichment,
    erasure,
    forgetting,
    imports,
    listing,
    maintenance,
    notes,
    people,
    profiles,
    projects,
    recall,
    status,
    turns,
    users,
    worker,
)
from threadkeep.engine.core import Engine
from threadkeep.formats import groupchat
from threadkeep.model.activity import Activity
from threadkeep.model.chats import Scene
from threadkeep.model.clusters import ClusterPage, ClustersRequest
from threadkeep.model.conflicts import (
    ChangePage,
    ChangesRequest,
    Conflict,
    ConflictPage,
    ConflictsRequest,
    ResolveRequest,
)
from threadkeep.model.enrichment import Answer, Enrichment, Estimate
from threadkeep.model.fields import Paged, checked, checked_id, checked_number
from threadkeep.model.groups import Backlog, FlushRequest, GroupPage, GroupsRequest, Imported, ImportSummary, Progress
from threadkeep.model.imports import ImportOptions
from threadkeep.model.keys import Key, NewKey
from threadkeep.model.memories import AroundRequest, MemoriesRequest, Memory, MemoryPage
from threadkeep.model.notes import AddedNote, ChangedNote, NewNote, NoteChange, Revision
from threadkeep.model.privacy import AuditPage, CorrectRequest, PersonalData, Receipt, Removal, RemoveRequest
from threadkeep.model.profiles import Profile, ProfileRequest
from threadkeep.model.projects import ProjectSettings
from threadkeep.model.recall import Recall, RecallRequest
from threadkeep.model.scope import DEFAULT, Caller, Place, ScopeRequest
from threadkeep.model.status import Status
from threadkeep.model.turns import Context, ContextRequest, NewTurn
from threadkeep.model.users import UserPage, UsersRequest
from threadkeep.settings import Settings


class Threadkeep:
    """One project's memory. Safe to share between threads, and to use beside other processes on the same database.

    Keyword arguments are the fields of the request type that each method names, exactly as on the HTTP API.
    Every read needs a scope: `user_id`, `group_id`, `group_ids` or `all_groups`.
    """

    def __init__(
        self,
        db: str | PathLike[str] | None = None,
        *,
        tenant: str = DEFAULT,
        project: str = DEFAULT,
        background: bool = True,
        create: bool = True,
        **settings: Any,
    ) -> None:
        """`background` runs a worker thread, which extracts live messages and purges what has expired.

        Without `create`, a SQLite file that does not exist is an error.
        """
        checked(Place, tenant=tenant, project=project)
        chosen = checked(Settings, **settings, **({"db": fspath(db)} if db else {}))
        self.engine = Engine.open(chosen, create=create).acting_as(Caller(tenant, project))
        resources = ExitStack()
        resources.callback(self.engine.database.close)
        resources.callback(self.engine.llm.close)
        if background:
            resources.enter_context(worker.running(self.engine))
        self.close = weakref.finalize(self, resources.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def import_file(
        self,
        path: str | PathLike[str],
        *,
        include_erased: bool = False,
        progress: Progress | None = None,
        **options: Any,
    ) -> ImportSummary:
        """Import a file, folder or zip (`ImportOptions`), and return once it is extracted."""
        chosen = checked(ImportOptions, **options)
        return imports.import_export(self.engine, Path(path), chosen, include_erased=include_erased, progress=progress)

    def import_chat(
        self,
        document: Mapping[str, Any],
        scene: Scene,
        *,
        wait: bool = True,
        flush: bool = True,
        include_erased: bool = False,
    ) -> Imported:
        """Import a GroupChatFormat document. Without `flush`, its last topic stays open for more messages."""
        chat = groupchat.parse(document, scene)
        return imports.import_chat(self.engine, chat, wait=wait, flush=flush, include_erased=include_erased)

    def record(self, text: str, *, user_id: str, **options: Any) -> Imported:
        """Store one turn of a live conversation (`NewTurn`)."""
        return turns.record(self.engine, checked(NewTurn, text=text, user_id=user_id, **options))

    def context(self, text: str, *, user_id: str, **options: Any) -> Context:
        """The profile and what this turn needs, for the next prompt (`ContextRequest`)."""
        return turns.context(self.engine, checked(ContextRequest, text=text, user_id=user_id, **options))

    def flush(self, **options: Any) -> Backlog:
        """Close open topics, and wait for their extraction (`FlushRequest`)."""
        return imports.flush(self.engine, checked(FlushRequest, **options))

    def recall(self, query: str, **options: Any) -> Recall:
        """The memories that a question needs, and a block of them for a prompt (`RecallRequest`)."""
        return recall.recall(self.engine, checked(RecallRequest, query=query, **options))

    def answer(self, query: str, **options: Any) -> Answer:
        """The LLM's answer from what is recalled, with citations (`RecallRequest`)."""
        return answers.answer(self.engine, checked(RecallRequest, query=query, **options))

    def profile(self, user_id: str, **options: Any) -> Profile:
        """What is currently true of an end user (`ProfileRequest`)."""
        return profiles.profile(self.engine, checked(ProfileRequest, user_id=user_id, **options))

    def memories(self, **options: Any) -> MemoryPage:
        """List memories (`MemoriesRequest`)."""
        return listing.memories(self.engine, checked(MemoriesRequest, **options))

    def get(self, memory_id: int, **scope: Any) -> Memory:
        """One memory, by its id."""
        return listing.memory(self.engine, checked_number(memory_id=memory_id), checked(ScopeRequest, **scope))

    def around(self, memory_id: int, **options: Any) -> list[Memory]:
        """The conversation around a memory's source (`AroundRequest`)."""
        return listing.around(self.engine, checked_number(memory_id=memory_id), checked(AroundRequest, **options))

    def groups(self, **options: Any) -> GroupPage:
        """List conversations (`GroupsRequest`)."""
        return listing.groups(self.engine, checked(GroupsRequest, **options))

    def users(self, **options: Any) -> UserPage:
        """List end users (`UsersRequest`)."""
        return users.users(self.engine, checked(UsersRequest, **options))

    def activity(self, **scope: Any) -> Activity:
        """How much was said in each month, and about what."""
        return activity.activity(self.engine, checked(ScopeRequest, **scope))

    def changes(self, **options: Any) -> ChangePage:
        """What was moved, cancelled, done or contradicted (`ChangesRequest`)."""
        return listing.changes(self.engine, checked(ChangesRequest, **options))

    def clusters(self, **options: Any) -> ClusterPage:
        """Current claims, gathered by whom and what they are about (`ClustersRequest`)."""
        return clusters.clusters(self.engine, checked(ClustersRequest, **options))

    def add_note(self, text: str, *, user_id: str, **options: Any) -> AddedNote:
        """Remember something about an end user (`NewNote`)."""
        return notes.add(self.engine, checked(NewNote, text=text, user_id=user_id, **options))

    def update_note(self, note_id: int, *, user_id: str, **fields: Any) -> ChangedNote:
        """Replace some of a note's fields (`NoteChange`)."""
        user_id, note_id = checked_id(user_id=user_id), checked_number(note_id=note_id)
        return notes.update_one(self.engine, user_id, note_id, checked(NoteChange, **fields))

    def history(self, note_id: int, **scope: Any) -> list[Revision]:
        """How a note has changed."""
        return notes.revisions(self.engine, checked_number(note_id=note_id), checked(ScopeRequest, **scope))

    def conflicts(self, **options: Any) -> ConflictPage:
        """Claims that can't both be current (`ConflictsRequest`)."""
        return conflicts.conflicts(self.engine, checked(ConflictsRequest, **options))

    def resolve(self, conflict_id: int, **options: Any) -> Conflict:
        """Pick a winner, or keep both (`ResolveRequest`)."""
        conflict_id = checked_number(conflict_id=conflict_id)
        return conflicts.resolve(self.engine, conflict_id, checked(ResolveRequest, **options))

    def reopen(self, conflict_id: int, **scope: Any) -> Conflict:
        """Undo a resolution."""
        return conflicts.reopen(self.engine, checked_number(conflict_id=conflict_id), checked(ScopeRequest, **scope))

    def configure(self, **settings: Any) -> ProjectSettings:
        """Change the project's settings (`ProjectSettings`), and return them all."""
        return projects.configure(self.engine, checked(ProjectSettings, **settings))

    def reject(self, memory_ids: Sequence[int], **options: Any) -> Receipt:
        """Drop wrongly drawn claims and keep their words (`RemoveRequest`)."""
        return forgetting.reject(self.engine, checked(RemoveRequest, memory_ids=memory_ids, **options))

    def correct(self, memory_id: int, text: str, **scope: Any) -> AddedNote:
        """Reject a claim, and note what is true instead."""
        memory_id = checked_number(memory_id=memory_id)
        return forgetting.correct(self.engine, memory_id, checked(CorrectRequest, text=text, **scope))

    def forget(self, memory_ids: Sequence[int], **options: Any) -> Receipt:
        """Remove the words behind memories, down to the bytes (`RemoveRequest`)."""
        return forgetting.forget(self.engine, checked(RemoveRequest, memory_ids=memory_ids, **options))

    def export_user(self, user_id: str) -> PersonalData:
        """Everything that is kept of an end user."""
        return erasure.export(self.engine, checked_id(user_id=user_id))

    def erase(self, user_id: str, **options: Any) -> Receipt:
        """Remove an end user from the project, down to the bytes (`Removal`)."""
        return erasure.erase(self.engine, checked_id(user_id=user_id), checked(Removal, **options))

    def merge_users(self, user_id: str, *, into: str) -> None:
        """Join two ids that are one person."""
        people.merge(self.engine, checked_id(user_id=user_id), checked_id(into=into))

    def delete_group(self, group_id: str, **options: Any) -> Receipt:
        """Remove a conversation and all that was made from it (`Removal`)."""
        return erasure.delete_group(self.engine, checked_id(group_id=group_id), checked(Removal, **options))

    def delete_project(self, **options: Any) -> Receipt:
        """Remove everything in the project (`Removal`)."""
        return erasure.delete_project(self.engine, checked(Removal, **options))

    def audit(self, **options: Any) -> AuditPage:
        """The receipts of what was removed, newest first (`Paged`)."""
        return erasure.audit(self.engine, checked(Paged, **options))

    def create_key(self, **options: Any) -> str:
        """Make an API key (`NewKey`). It is shown only this once."""
        return access.create_key(self.engine, checked(NewKey, **{"tenant": self.engine.caller.tenant} | options))

    def keys(self) -> list[Key]:
        """Every tenant's API keys."""
        return access.keys(self.engine)

    def revoke_key(self, key_or_id: str) -> None:
        """Refuse a key from the next request on."""
        access.revoke_key(self.engine, checked_id(key_or_id=key_or_id))

    def rebuild(self, progress: Progress | None = None) -> int:
        """Derive the project's memories again, keeping every correction."""
        return imports.rebuild(self.engine, progress)

    def enrich(self) -> Enrichment:
        """Have the LLM improve the memories that it has not seen, and return once it is done or can't go on."""
        result = enrichment.enrich(self.engine)
        self.flush()  # compares its claims with the others
        return result

    def estimate_enrichment(self) -> Estimate:
        """What `enrich` would cost."""
        return enrichment.estimate(self.engine)

    def status(self) -> Status:
        """What the project holds, and how its extraction and enrichment are doing."""
        return status.status(self.engine)

    def compact(self) -> None:
        """Give back the disk space of what was removed."""
        maintenance.compact(self.engine)
