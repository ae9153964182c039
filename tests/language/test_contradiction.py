import shutil

import numpy as np
from safetensors.numpy import load_file, save_file

from threadkeep.language import models
from threadkeep.language.contradiction import ADAPTERS, LONGEST, load_scorer
from threadkeep.language.encoder import Encoder


def test_each_default_encoder_has_its_adapter(encoders):
    assert load_scorer(encoders.get(encoders.english_id)).languages == ["en"]
    assert load_scorer(encoders.get(encoders.multilingual_id)).languages == ["en", "zh"]


def test_a_text_whose_end_would_be_cut_off_is_not_judged(encoders):
    scorer = load_scorer(encoders.get(encoders.english_id))
    assert scorer.read("I love ramen", "I hate ramen") > 0
    assert scorer.read("I love ramen", "I hate ramen" + " very" * LONGEST + " much, said nobody") is None


def test_an_encoder_is_known_by_its_weights_and_not_its_name(settings, tmp_path):
    folder = shutil.copytree(models.fetch(settings.encoder), tmp_path / "copy")
    assert load_scorer(Encoder(str(folder), tmp_path)).read("I love ramen", "I hate ramen") > 0

    weights = load_file(folder / models.WEIGHTS)
    weights["encoder.layer.5.output.LayerNorm.weight"] *= -1
    save_file(weights, folder / models.WEIGHTS)
    assert load_scorer(Encoder(str(folder), tmp_path)) is None


def test_adapters_hold_numbers_only():
    for path in ADAPTERS.iterdir():
        with np.load(path) as stored:
            assert [name for name in stored if stored[name].dtype.kind != "f"] == ["languages"]
