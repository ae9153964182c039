import pytest

from threadkeep.recall.names import Names

NAMES = Names({1: "Ada Okafor", 2: "Bill", 3: "Will", 4: "周建国", 5: "user", 6: "Ada Lind", 7: "elise"})


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What does Ada Okafor's team do?", [("Ada Okafor", [1])]),
        ("where does ada live", [("ada", [1, 6])]),
        ("Did Bill pay the bill?", [("Bill", [2])]),
        ("Will the user ask Will?", [("Will", [3])]),
        ("Do Elise and elise differ?", [("Elise", [7]), ("elise", [7])]),
        ("周建国说建国路在哪", [("周建国", [4]), ("建国", [4])]),
        ("Is Canada cold?", []),
    ],
)
def test_names_are_told_from_plain_words(query, expected):
    assert [(query[slice(*span)], people) for span, people in NAMES.find(query)] == expected
