import pytest

from threadkeep.extract.languages import GRAMMARS
from threadkeep.extract.phrasebook import Phrasebook
from threadkeep.extract.profiles import HEADINGS

TABLE = """
[classes]
pet = "cat dog"
[wording]
[cues]
idiom = "hot dog"
animal = "my/ <pet>"
greeting = "^ hi, bye $"
owner = "have + <pet>"
"""


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("a dog", {"animal"}),
        ("a hot dog", set()),
        ("hi there", {"greeting"}),
        ("say hi and bye now", set()),
        ("i have one old cat", {"animal", "owner"}),
    ],
)
def test_the_notation(tmp_path, text, cues):
    (tmp_path / "cues.toml").write_text(TABLE)
    assert Phrasebook(tmp_path / "cues.toml", lambda word: [word]).cues(text.split()) == cues


@pytest.mark.parametrize("language", GRAMMARS)
def test_every_language_words_every_heading(language):
    assert set(HEADINGS) <= set(GRAMMARS[language].phrasebook().wording)
