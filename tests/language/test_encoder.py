import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from threadkeep.errors import EncoderUnavailable
from threadkeep.language import models
from threadkeep.language.encoder import Encoder, Encoders
from threadkeep.settings import Settings


@pytest.fixture(params=["english_id", "multilingual_id"])
def encoder(request, encoders):
    return encoders.get(getattr(encoders, request.param))


@pytest.fixture
def small_model(settings, tmp_path):
    """The English model cut down to one layer of 64 dimensions, in a folder."""
    source, folder = models.fetch(settings.encoder), tmp_path / "small"
    folder.mkdir()
    weights = {
        name: value[tuple(slice(64 if size in (384, 1536) else None) for size in value.shape)].copy()
        for name, value in load_file(source / models.WEIGHTS).items()
    }
    save_file(weights, folder / models.WEIGHTS)
    config = json.loads((source / models.CONFIG).read_bytes())
    shape = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / models.CONFIG).write_text(json.dumps(config | shape))
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    return folder


def test_a_vector_never_depends_on_its_batch(encoder):
    texts = [f"Message {number} " + "about the quarterly budget " * (number % 9) for number in range(40)]
    together = encoder.encode(texts)
    for text, encoded in list(zip(texts, together, strict=True))[:9]:
        assert np.array_equal(encoder.encode([text])[0].passages, encoded.passages)


def test_the_end_of_a_long_text_is_not_lost(encoder):
    text = "The meeting went on and on. " * 60 + "My parrot escaped from its cage and flew into the garden. " * 3
    long, query = encoder.encode([text, "a lost pet bird"])
    assert np.linalg.norm(long.passages, axis=1) == pytest.approx(1, abs=1e-5)
    assert (long.passages @ query.passages[0]).argmax() == len(long.passages) - 1 > 2


@pytest.mark.parametrize("padding", ["", "Well, so it goes. " * 50])
def test_a_span_means_what_its_words_mean(encoder, padding):
    hiking, dog = "I love hiking in the Alps.", "My dog is called Rex."
    text = f"{padding}{hiking} {dog}"
    spans = [(text.index(part), text.index(part) + len(part)) for part in (hiking, dog)]
    both, mountains, pet = encoder.encode([text, "mountain walks", "a pet"], [spans, [], []])
    assert [(both.spans @ topic.passages[0]).argmax() for topic in (mountains, pet)] == [0, 1]


@pytest.mark.parametrize("text", ["", "  ", "unbelievable", "[SEP] </s>", "好" * 300, "x" * 5000])
def test_any_span_of_any_text_has_a_unit_vector(encoder, text):
    [encoded] = encoder.encode([text], [[(0, len(text)), (0, 0), (len(text), len(text)), (len(text) // 2, len(text))]])
    assert np.linalg.norm(encoded.spans, axis=1) == pytest.approx([1] * 4, abs=1e-5)


def test_a_folder_may_hold_a_model_of_another_shape(small_model, tmp_path):
    [encoded] = Encoder(str(small_model), tmp_path / "cache").encode(["hello"])
    assert encoded.passages.shape == (1, 64)


def test_a_cached_encoder_needs_no_download(encoder, settings, monkeypatch):
    monkeypatch.delattr(models, "fetch")
    assert Encoder(encoder.name, settings.cache).id == encoder.id


@pytest.mark.parametrize("broken", [models.WEIGHTS, models.CONFIG, "tokenizer.json"])
def test_a_missing_file_is_reported_and_not_retried_at_once(small_model, tmp_path, broken):
    encoders = Encoders(Settings(encoder=str(small_model), cache=tmp_path / "cache"))
    (small_model / broken).rename(tmp_path / broken)
    with pytest.raises(EncoderUnavailable, match=f"{broken}.*THREADKEEP_ENCODER"):
        encoders.get(encoders.english_id)
    (tmp_path / broken).rename(small_model / broken)
    with pytest.raises(EncoderUnavailable):
        encoders.get(encoders.english_id)
    assert Encoder(str(small_model), tmp_path / "cache").dimension == 64


def test_a_mistyped_folder_is_reported(tmp_path):
    with pytest.raises(EncoderUnavailable, match="neither a folder nor"):
        Encoder(str(tmp_path / "missing"), tmp_path)
