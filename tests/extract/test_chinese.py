from datetime import date

import pytest

from tests.extract.reading import ADA, BEN, PAIR, TEAM, claims, only, said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我每个周末都去西湖边跑步", ["Ada每个周末都去西湖边跑步。"]),
        ("对了，我对芒果过敏😂 你们点吧", ["Ada对芒果过敏。"]),
        ("我对海鲜过敏，有什么推荐的餐厅吗？", ["Ada对海鲜过敏。"]),
        ("我妈是医生", ["Ada的妈妈是医生。"]),
        ("我昨天量了我的血压", ["Ada于2025年3月2日量了自己的血压。"]),
        ("我负责采购，平时也做账", ["Ada负责采购。", "Ada平时也做账。"]),
    ],
)
def test_a_statement_is_reworded_to_stand_alone(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    "text", ["明天会下雨吗？", "要是我有钱就买房", "真希望我能去冰岛", "谢谢，明天见！", "我很喜欢这个", "我去看看"]
)
def test_what_states_nothing_about_the_speaker_yields_nothing(text):
    assert said(text) == []


def test_a_remark_on_somebody_elses_allergy_is_not_the_speakers():
    assert said("啊，不能吃虾也太惨了", TEAM) == []


def test_a_short_answer_takes_its_meaning_from_the_question():
    assert said("杭州", PAIR, after="你住在哪里？") == ["Ada住在杭州。"]


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("下周三我要去上海出差。", date(2025, 3, 12)),
        ("周五之前得把报告交给老板。", date(2025, 3, 7)),
        ("房租15号到期。", date(2025, 3, 15)),
        ("计划3月20日开业，赶上月底的庙会。", date(2025, 3, 20)),
        ("我暂时借住在姐姐家。", None),
    ],
)
def test_foresight_is_valid_until_its_last_day(text, last_day):
    claim = only(text)
    assert (claim.kind, claim.end) == ("foresight", last_day)


@pytest.mark.parametrize("text", ["我上周去了北京。", "我每周三打羽毛球。", "我会说日语。", "我去年骨折过。"])
def test_what_only_looks_like_a_plan_is_no_foresight(text):
    assert [claim.kind for claim in claims(text)] == ["fact"]


def test_taking_a_task_is_a_promise_only_in_a_team():
    claim = only("我写采购清单", TEAM)
    assert (claim.text, claim.subject, claim.promise) == ("Ada将写采购清单。", ADA.id, True)
    assert not any(claim.promise for claim in claims("我写采购清单"))


def test_a_named_member_is_the_subject():
    assert only("Ben负责前端", TEAM).subject == BEN.id


def test_decisions():
    shared, own = only("那就用蓝色的封面", TEAM), only("别再给我发邮件了")
    assert (shared.category, shared.subject) == ("decision", None)
    assert (own.category, own.aspect, own.subject) == ("decision", "opt-out", ADA.id)
