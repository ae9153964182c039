"""Damage a valid export in one place: it is then read or refused, and nothing else happens."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks import readers
from threadkeep.errors import InvalidInput
from threadkeep.formats.documents import Shape
from threadkeep.formats.exports import read
from threadkeep.model.chats import MAX_ID_LENGTH, Chat
from threadkeep.model.imports import ImportOptions

WRITERS = {writer.__name__: writer for writer in readers.WRITERS}
TEXT_FORMATS = ["whatsapp", "webvtt", "table", "jsonl"]

fuzz = settings(
    max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
awkward = st.sampled_from(
    ["", " ", "\0", "\ud83d", "\r", '"', "²", "٣", "İ", "9" * 30, "9" * 5000, "x" * 600, "<@>", "-->", ": ", "1e999",
     "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "31/02/26 25:61", "[" * 2000, "../x", "Europe"]
)  # fmt: skip
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | awkward,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "id", "messages"]), inner),
    max_leaves=3,
)


def sample(folder, name):
    """The export and its files."""
    source = folder / name
    WRITERS[name](source, readers.lines(3, "Hi 🙂"))
    return source, sorted(source.rglob("*.json")) if source.is_dir() else [source]


def known_keys(name):
    shapes = [shape for shape in Shape.__subclasses__() if shape.__module__.endswith(name)]
    return sorted({key for shape in shapes for key in shape.model_fields})


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def assert_read_or_refused(source):
    with suppress(InvalidInput):
        for item in read(source, ImportOptions(scene="group_chat")):
            if isinstance(item, Chat) and item.participants:
                people = {person.id for person in item.participants}
                ids = [item.group_id, *people, *(message.id for message in item.messages)]
                assert all(0 < len(each) <= MAX_ID_LENGTH for each in ids)
                assert all(message.sender in people and message.time.tzinfo for message in item.messages)
                "".join([*ids, item.name or "", *(message.text for message in item.messages)]).encode()


@pytest.mark.parametrize("name", [name for name in WRITERS if name not in TEXT_FORMATS])
@fuzz
@given(data=st.data())
def test_any_value_anywhere(tmp_path_factory, name, data):
    source, files = sample(tmp_path_factory.mktemp(name), name)
    file = files[data.draw(st.integers(0, len(files) - 1))]
    document = json.loads(file.read_bytes())
    places = list(slots(document))
    holder, key = places[data.draw(st.sampled_from(range(len(places))))]
    if isinstance(holder, dict) and data.draw(st.booleans()):
        key = data.draw(st.sampled_from(known_keys(name)))
    holder[key] = data.draw(values)
    if data.draw(st.integers(0, 9)) == 9:
        del holder[key]
    file.write_text(json.dumps(document))
    assert_read_or_refused(source)


def spliced(data, original, insert):
    at = data.draw(st.sampled_from(range(len(original))))
    return original[:at] + insert + original[at + data.draw(st.sampled_from([0, 1, len(insert), 9, 10_000])) :]


@pytest.mark.parametrize("name", WRITERS)
@fuzz
@given(data=st.data(), text=awkward | st.text(max_size=4))
def test_any_text_anywhere(tmp_path_factory, name, data, text):
    source, (file, *_) = sample(tmp_path_factory.mktemp(name), name)
    file.write_bytes(spliced(data, file.read_bytes(), text.encode(errors="surrogatepass")))
    assert_read_or_refused(source)


@settings(fuzz, max_examples=10 * fuzz.max_examples)
@given(data=st.data(), damage=st.binary(min_size=1, max_size=4))
def test_any_damage_to_a_zip(tmp_path_factory, data, damage):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("é.txt"), "13/03/2026, 09:15 - Ana: Hi\n", zipfile.ZIP_DEFLATED)
    source = tmp_path_factory.getbasetemp() / "damaged.zip"
    source.write_bytes(spliced(data, buffer.getvalue(), damage))
    assert_read_or_refused(source)
