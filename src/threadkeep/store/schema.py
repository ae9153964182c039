"""The tables. Times are microseconds since 1970, and every key leads with the project.

Whatever erasure must reach lives in `contents`. Every other table holds numbers and keyed hashes, with a
`*_content` column pointing into `contents`.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()


def _required(name: str, kind: type[TypeEngine[Any]] = BigInteger) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _optional(name: str, kind: type[TypeEngine[Any]] = BigInteger) -> Column[Any]:
    return Column(name, kind)


def _table(name: str, key: list[str], *parts: Column[Any] | Index) -> Table:
    columns = [Column(column, BigInteger, primary_key=True, autoincrement=False) for column in ["project_id", *key]]
    return Table(name, metadata, *columns, *parts)


def _index(name: str, *columns: str, unique: bool = False, where_set: str | None = None) -> Index:
    condition = text(f"{where_set} IS NOT NULL") if where_set else None
    return Index(name, "project_id", *columns, unique=unique, sqlite_where=condition, postgresql_where=condition)


projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("tenant", Text),
    _required("name", Text),
    _required("secret", LargeBinary),  # keys the project's hashes
    _required("version"),  # counts its writes
    _required("last_id"),  # one sequence for all of its rows
    _required("settings", JSON),
    UniqueConstraint("tenant", "name", name="projects_by_name"),
    sqlite_autoincrement=True,
)

keys = Table(
    "keys",
    metadata,
    Column("digest", Text, primary_key=True),
    _required("tenant", Text),
    _optional("project_id"),
    _optional("person_id"),
    _required("created"),
    _optional("revoked"),
)

contents = _table("contents", ["id"], _required("live", Boolean), _required("data", LargeBinary))

people = _table(
    "people",
    ["id"],
    _required("key", Text),
    _required("id_content"),  # the caller's id for them
    _optional("merged_into"),
    _index("people_by_key", "key", unique=True),
)

spaces = _table(
    "spaces",
    ["id"],
    _required("key", Text),
    _optional("scene", Text),  # null for an end user's notes
    _required("shared", Boolean),
    _required("body_content"),
    _required("version"),  # of the last write to any of its rows
    _required("claims_version"),  # of the last to a claim, or to a link between claims
    _required("roster_version"),  # of the last change to its members
    _required("characters"),
    _required("foreign_characters"),  # in messages that are not English
    _required("encoder"),
    _required("closes"),  # when its last topic may be extracted
    _required("created"),
    _required("updated"),
    _index("spaces_by_key", "key", unique=True),
)

members = _table(
    "members",
    ["space_id", "person_id"],
    _required("assistant", Boolean),
    _required("body_content"),
    _index("members_by_person", "person_id", "space_id"),
)

memories = _table(
    "memories",
    ["id"],
    _required("space_id"),
    _required("kind", SmallInteger),
    _required("time"),
    _required("utc_offset", Integer),
    _required("speaker"),
    _required("subject"),
    _optional("source_id"),
    _required("episode_id"),
    _required("span_start", Integer),
    _required("span_end", Integer),
    _required("category", SmallInteger),
    _required("importance", Double),
    _required("first_day", Integer),
    _required("last_day", Integer),
    _required("promise", Boolean),
    _optional("change", Text),
    _optional("ref"),  # hashes the caller's id for a message or note
    _required("digest"),  # hashes all that makes a message unique
    _optional("gist"),  # hashes the words of a note or claim
    _optional("expires"),
    _required("retired"),
    _required("retired_by"),  # the space of the claim that beat it
    _optional("queue"),  # the space whose job has work to do on it
    _required("stage", SmallInteger),  # and which work
    _required("encoder"),
    _required("extractor", SmallInteger),
    _required("body_content"),
    _required("terms_content"),
    _required("vectors_content"),
    _required("version"),
    _required("created"),
    _required("updated"),
    _index("memories_in_order", "space_id", "kind", "time", "id"),
    _index("memories_by_version", "space_id", "version"),
    _index("memories_by_source", "source_id", where_set="source_id"),
    _index("memories_by_ref", "ref", where_set="ref"),
    _index("memories_by_gist", "gist", where_set="gist"),
    _index("memories_by_expiry", "expires", where_set="expires"),
    _index("memories_by_queue", "queue", "stage", "time", "id", where_set="queue"),
)

# With `memories.version`, this tells a cached index what has changed.
removals = _table("removals", ["space_id", "version", "memory_id"])

# What was forgotten or erased, so that importing it again does not bring it back.
tombstones = _table("tombstones", ["digest"], _required("time"))

corrections = _table(
    "corrections",
    ["source_id", "span_start", "span_end", "conflict_id"],  # a rejection has conflict 0
    _required("retired_by"),
    _required("time"),
    _index("corrections_by_conflict", "conflict_id"),
)

# What another claim did to a claim. A contradiction has a row in each direction.
links = _table(
    "links",
    ["claim_id", "other_id", "conflict_id"],  # an update has conflict 0
    _required("space_id"),
    _required("other_space_id"),
    _optional("change", Text),
    _required("time"),  # when the later of the two was said
    _index("links_by_other", "other_id"),
    _index("links_by_conflict", "conflict_id"),
    _index("links_by_space", "space_id", "time"),
)

conflicts = _table(
    "conflicts",
    ["id"],
    _required("subject"),
    _required("created"),
    _optional("resolved"),
    _optional("winner_id"),
    _required("body_content"),
)

revisions = _table(
    "revisions", ["note_id", "id"], _required("event", Text), _required("time"), _required("diff_content")
)

audit = _table(
    "audit",
    ["id"],
    _required("action", Text),
    _required("person_id"),
    _required("outcome", JSON),  # ids and counts
    _required("reason_content"),
    _required("time"),
    _index("audit_by_person", "person_id"),
)

# Transcript turns and state items.
entries = _table(
    "entries",
    ["space_id", "id"],
    _required("kind", SmallInteger),
    _required("path", Text),  # hashes a session or a namespace, step by step
    _optional("key"),  # either hashes something that makes it unique
    _optional("other_key"),
    _required("position"),
    _required("time"),  # when a turn was said, or an item last changed
    _required("created"),
    _required("encoder"),
    _required("body_content"),
    _required("vectors_content"),
    _index("entries_in_order", "space_id", "path", "position", "time", "id"),
    _index("entries_by_key", "key", where_set="key"),
    _index("entries_by_other_key", "other_key", where_set="other_key"),
)

jobs = _table(
    "jobs",
    ["space_id"],
    _required("due"),  # while it is leased, when the lease runs out
    _required("wanted"),  # the earliest time that a write asked for since it was leased
    _optional("lease"),
    _required("attempts", Integer),
    _optional("error", Text),
    Index("jobs_by_due", "due"),
)

# What waits for the optional LLM: an episode, with other_id 0, or a pair of claims.
enrichments = _table(
    "enrichments",
    ["memory_id", "other_id"],
    _required("space_id"),
    _required("due"),  # while it is leased, when the lease runs out
    _required("attempts", Integer),
    _optional("error", Text),
    _index("enrichments_by_due", "due"),
)

llm_use = _table(
    "llm_use",
    ["day"],
    *map(_required, ("calls", "failures", "prompt_tokens", "completion_tokens", "kept", "dropped")),
)
