import json
from collections import Counter

import pytest

from threadkeep.formats.exports import read
from threadkeep.model.chats import Chat
from threadkeep.model.imports import ImportOptions


class Result:
    def __init__(self, items):
        everything = [item for item in items if isinstance(item, Chat)]
        self.notes = [item for item in items if not isinstance(item, Chat)]
        self.chats = [chat for chat in everything if chat.participants]
        self.groups = [chat.group_id for chat in self.chats]
        self.people = {person.id: person for chat in self.chats for person in chat.participants}
        self.messages = [message for chat in self.chats for message in chat.messages]
        self.texts = [message.text for message in self.messages]
        self.senders = [message.sender for message in self.messages]
        self.times = [message.time.isoformat() for message in self.messages]
        self.warnings = "\n".join(warning for chat in everything for warning in chat.warnings)
        self.left_out = dict(sum((Counter(chat.left_out) for chat in everything), Counter()))


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        path.write_bytes(content)
        return path

    return save


@pytest.fixture
def read_path():
    return lambda path, **options: Result(list(read(path, ImportOptions(**options))))


@pytest.fixture
def imported(save, read_path):
    return lambda content, name="export", **options: read_path(save(name, content), **options)
