"""A Slack workspace export: lists of users and channels, and a folder of day files for each channel."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from threadkeep.formats.conversations import Conversation, Entry, LeftOut, linked
from threadkeep.formats.documents import Shape
from threadkeep.formats.files import File
from threadkeep.formats.people import Sender
from threadkeep.formats.stream import S, checked, streamed

_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_CHANNEL_LISTS = ("channels.json", "groups.json", "dms.json", "mpims.json")
_SPOKEN = {None, "", "file_share", "file_comment", "thread_broadcast", "reply_broadcast", "me_message", "bot_message"}
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


class _Profile(Shape):
    real_name: str | None = None
    display_name: str | None = None


class _User(Shape):
    id: str
    team_id: str | None = None
    name: str | None = None
    real_name: str | None = None
    is_bot: bool | None = None
    profile: _Profile | None = None


class _Channel(Shape):
    id: str | None = None
    name: str | None = None
    members: list[str] | None = None


class _Comment(Shape):
    user: str | None = None
    comment: str | None = None


class _Message(Shape):
    ts: str | None = None  # some notices have none
    subtype: str | None = None
    user: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    username: str | None = None
    text: str | None = None
    thread_ts: str | None = None
    comment: _Comment | None = None


class _Workspace:
    def __init__(self, root: PurePosixPath, files: Mapping[PurePosixPath, File]) -> None:
        users = _listed(_User, files.get(root / "users.json") or files.get(root / "org_users.json"))
        self.users = {user.id: user for user in users}
        # Ids are unique within a workspace, and guests bring the ids of other workspaces with them.
        teams = Counter(user.team_id for user in users if user.team_id).most_common(1)
        self.prefix = f"{teams[0][0]}:" if teams else ""
        channels = [channel for name in _CHANNEL_LISTS for channel in _listed(_Channel, files.get(root / name))]
        self.channels = {_composed(key): channel for channel in channels for key in (channel.id, channel.name) if key}

    def sender(self, user_id: str, profile: _Profile | None = None) -> Sender:
        user = self.users.get(user_id) or _User(id=user_id)
        profile = user.profile or profile or _Profile()
        name = user.real_name or profile.real_name or profile.display_name or user.name
        return Sender(self.prefix + user_id, name, assistant=bool(user.is_bot) or user_id == "USLACKBOT")

    def plain(self, text: str) -> str:
        return _MARKUP.sub(self._unmarked, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

    def _unmarked(self, markup: re.Match[str]) -> str:
        target, label = markup.groups()
        if target[0] == "@":
            return f"@{self.sender(target[1:]).name or label or target[1:]}"
        if target[0] == "#":
            return f"#{label or self.channels.get(target[1:], _Channel()).name or target[1:]}"
        if target[0] == "!":
            return label or f"@{target[1:]}"
        return linked(label or "", target.removeprefix("mailto:"))


def read(recognised: Sequence[File], files: Sequence[File]) -> Iterator[Conversation]:
    by_path = {file.path: file for file in files}
    folders: defaultdict[PurePosixPath, list[File]] = defaultdict(list)
    for file in files:
        if _DAY_FILE.fullmatch(file.path.name):
            folders[file.path.parent].append(file)
    for file in recognised:
        if not _DAY_FILE.fullmatch(file.path.name):  # a whole channel, as other tools save it
            folders[file.path.with_suffix("")].append(file)
    workspaces = {root: _Workspace(root, by_path) for root in {folder.parent for folder in folders}}
    for folder, days in folders.items():
        workspace = workspaces[folder.parent]
        channel = workspace.channels.get(_composed(folder.name)) or _Channel(name=folder.name)
        members = [workspace.sender(member) for member in channel.members or ()]
        name = channel.name or ", ".join(member.name or member.key for member in members)
        key = channel.id and workspace.prefix + channel.id
        entries = (entry for day in days for entry in _entries(day, workspace))
        yield Conversation("slack", days[0], entries, name, key, members=members, personal=False)


def _entries(day: File, workspace: _Workspace) -> Iterator[Entry | LeftOut]:
    for index, message in enumerate(_listed(_Message, day)):
        if message.subtype not in _SPOKEN:
            yield LeftOut.DELETED if message.subtype in ("tombstone", "message_deleted") else LeftOut.NOTICE
            continue
        if message.ts is None:
            raise day.invalid(f"[{index}].ts", "is required")
        comment = message.comment
        if user := (comment and comment.user) or message.user:
            sender = workspace.sender(user, message.user_profile)
            sender = sender._replace(assistant=True) if message.bot_id and user not in workspace.users else sender
        else:
            sender = Sender(message.bot_id and workspace.prefix + message.bot_id, message.username, assistant=True)
        text = workspace.plain((comment and comment.comment) or message.text or "")
        root = message.thread_ts if message.thread_ts != message.ts else None
        yield Entry(f"[{index}].ts", message.ts, sender, text, message.ts, root, day)


def _listed(shape: type[S], file: File | None) -> list[S]:
    if file is None:
        return []
    with streamed(file) as stream:
        return [checked(shape, record, file, place) for place, record in stream.records(["messages"])]


def _composed(name: str) -> str:
    # macOS stores a letter and its accent apart in file names.
    return unicodedata.normalize("NFC", name)
