from datetime import date

import pytest

from tests.extract.reading import ADA, BEN, PAIR, TEAM, claims, only, said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I teach chemistry and live in Leeds.", ["Ada teaches chemistry.", "Ada lives in Leeds."]),
        ("I like to sing and dance", ["Ada likes to sing and dance."]),
        ("Oh, by the way, I don't eat pork lol", ["Ada does not eat pork."]),
        ("I think I might be lactose intolerant", ["Ada thinks they might be lactose intolerant."]),
        ("I was in Ghent last week", ["Ada was in Ghent in the week of 24 February 2025."]),
        ("my wife and I keep bees", ["Ada and their wife keep bees."]),
        ("Allergic to sesame, sadly", ["Ada is allergic to sesame."]),
        ("That is cool I live on a houseboat", ["Ada lives on a houseboat."]),
        ("I went to Rome because of that", ["Ada went to Rome."]),
        ("I work at a bakery here in Cork", ["Ada works at a bakery in Cork."]),
        ("ill renew my passport on Friday", ["Ada will renew their passport on 7 March 2025."]),
        ('"Dune" is my favourite novel', ['"Dune" is Ada\'s favourite novel.']),
        ("I read a biography of Mandela", ["Ada read a biography of Mandela."]),
        ("The app I'm building is called Atlas", ["The app Ada is building is called Atlas."]),
        ("What is your favourite city? Mine is Turin", ["Ada's favourite city is Turin."]),
        ("I dread housework, like mopping floors", ["Ada dreads housework, like mopping floors."]),
        ("I haven't yet paid my rent", ["Ada has not yet paid their rent."]),
        ("We live in Denver", ["Ada said: “We live in Denver.”"]),
        ("Not going to lie, I love opera so much", ["Ada loves opera."]),
        ("Tasty :) I myself am a baker", ["Ada is a baker."]),
        ("I own a trailer if you need one", ["Ada owns a trailer."]),
        ("I grow herbs such as dill", ["Ada grows herbs such as dill."]),
        ("Tea, jam and toast are my favourites", ["Tea, jam and toast are Ada's favourites."]),
        ("I hope to study law", ["Ada hopes to study law."]),
        ("That is great my nephew plays chess", ["Ada's nephew plays chess."]),
        (
            "My sister Clara lives in Rome. She's an architect.",
            ["Ada's sister Clara lives in Rome.", "Ada's sister Clara is an architect."],
        ),
    ],
)
def test_a_statement_is_reworded_to_stand_alone(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Do I need a visa for Peru?",
        "If I lived in Oslo I would ski daily.",
        "I wish I had a dog.",
        "I own a yacht. Just kidding!",
        "Thanks, have a great weekend!",
        "I loved it.",
        "I dreamed I was a pilot",
        "Must be lovely to live by a lake",
        "I love the soundtrack",
        "I hate the smell of it",
        "I'm not sure where to start",
        "I'm going to apply",
        "Especially when I cycle.",
        "I sneezed the lights went out",
        "I ate some grapes",
        "I did after my shift at the depot",
        "Every time I catch a tram.",
        "I might bake scones tonight",
        "I'll sell my trailer if you want me to",
        "I'm trying to sort a list in place",
        "Traffic in big cities is awful.",
        "```\nI live in Paris\n```",
        "> I live in Paris",
        "Pretend you are my landlord. I own three cats.",
        "Dear Mr Okoye,\nI am a qualified pilot.",
    ],
)
def test_what_states_nothing_about_the_speaker_yields_nothing(text):
    assert said(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "What can I cook, given that I'm allergic to shellfish?",
        "Since I'm allergic to shellfish, what can I cook?",
        "I'm allergic to shellfish, can you suggest dinner?",
        "Please remember that I'm allergic to shellfish",
    ],
)
def test_an_allergy_is_found_inside_a_request(text):
    claim = only(text)
    assert (claim.text, claim.aspect) == ("Ada is allergic to shellfish.", "allergy")


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("Where do you live?", "Porto", ["Ada lives in Porto."]),
        ("Do you have any pets?", "No.", ["Ada does not have pets."]),
        ("What's your favourite band?", "Portishead", ["Ada's favourite band is Portishead."]),
        ("Where do you live?", "not telling", []),
        ("How long have you been a florist?", "Nine years", ["Ada has been a florist since 2016."]),
        ("Do you ride a scooter?", "Sometimes!", ["Ada sometimes rides a scooter."]),
        ("Do you play chess?", "Oh yes", ["Ada plays chess."]),
        ("Do you play chess?", "Oh no, I dropped it", []),
        ("Did you get the bike that you wanted?", "Yes", []),
        ("I love opera.", "Me too!", ["Ada loves opera."]),
        ("I don't like olives.", "Me neither", ["Ada does not like olives."]),
        ("I love my wife.", "Me too", []),
        ("Do you prefer tea or coffee?", "Yes", []),
    ],
)
def test_a_short_answer_takes_its_meaning_from_the_question(question, reply, expected):
    assert said(reply, PAIR, after=question) == expected


@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        ("Do you like opera?", "I love it", ["Ada loves opera."]),
        ("Have you been to Malta?", "I grew up there", ["Ada grew up in Malta."]),
        ("Do you like rabbits?", "I'm allergic to them", ["Ada is allergic to rabbits."]),
        ("I collect stamps.", "I collect them too", ["Ada collects stamps."]),
        (None, "I love ramen. It's my favourite dish", ["Ada loves ramen.", "Ramen is Ada's favourite dish."]),
        (None, "I own a tandem. I ride it daily", ["Ada owns a tandem.", "Ada rides their tandem daily."]),
        (None, "I don't eat meat. I love it", ["Ada does not eat meat."]),
        (None, "I sold my tandem. I love it", ["Ada sold their tandem."]),
        ("I love my tandem.", "I love it too", []),
        ("Do you like olives?", "I love it", []),
    ],
)
def test_a_pronoun_gives_way_to_the_thing_just_named_where_that_is_safe(before, text, expected):
    assert said(text, PAIR, after=before) == expected


def test_a_pronoun_takes_nothing_from_a_forgotten_claim():
    assert said("I play squash. I love it", rejected=[(0, 13)]) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My two nieces would adore that", ["Ada has two nieces."]),
        ("It scares my parrot", ["Ada has a parrot."]),
        ("It upsets my cat sitter", []),
        ("It makes me miss my wife", []),
        ("It scared my parrot", []),
    ],
)
def test_a_remark_that_is_dropped_still_shows_who_is_in_the_household(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("I'm on antibiotics for the next ten days", date(2025, 3, 13)),
        ("Dentist on Thursday at 3.", date(2025, 3, 6)),
        ("Heading to Oslo tomorrow for a conference", date(2025, 3, 4)),
        ("I said I'd review the contract by Wednesday.", date(2025, 3, 5)),
        ("I'm house-sitting for a friend this month.", date(2025, 3, 31)),
        ("My lease is up at the end of June.", date(2025, 6, 30)),
        ("Remind me to water the plants on Saturday.", date(2025, 3, 8)),
        ("They need it ready on Friday.", date(2025, 3, 7)),
        ("Currently recovering from knee surgery.", None),
    ],
)
def test_foresight_is_valid_until_its_last_day(text, last_day):
    claim = only(text)
    assert (claim.kind, claim.end) == ("foresight", last_day)


@pytest.mark.parametrize(
    "text",
    [
        "I went to the dentist on Thursday.",
        "I play tennis every Tuesday.",
        "If it rains tomorrow I'll stay in.",
        "See you next week!",
        "I was going to visit Bath on Friday.",
        "My birthday is in June.",
        "You should see a doctor next week.",
        "I stayed in Rome for two weeks.",
        "I like soup when I'm sick.",
        "Next weekend sounds fun",
        "I must avoid salt.",
    ],
)
def test_what_only_looks_like_a_plan_is_no_foresight(text):
    assert [claim for claim in claims(text) if claim.kind == "foresight"] == []


def test_a_promise_has_an_owner():
    own = only("I'll send the invoice by Friday", TEAM)
    assigned = only("Ben, please send the invoice by Friday", TEAM)
    reported = only("Ben will send the invoice by Friday", TEAM)
    assert [(each.subject, each.promise) for each in (own, assigned, reported)] == [
        (ADA.id, True),
        (BEN.id, True),
        (BEN.id, True),
    ]


def test_a_hedged_plan_is_no_promise():
    assert not only("I'll probably send the invoice on Friday", TEAM).promise


def test_what_a_team_decided_belongs_to_the_group():
    claim = only("We decided to use Postgres for the ledger", TEAM)
    assert (claim.text, claim.subject) == ("The group decided to use Postgres for the ledger.", None)
    assert claim.category == "decision"


@pytest.mark.parametrize("text", ["Please stop emailing me", "Unsubscribe me from the newsletter"])
def test_an_opt_out_is_a_standing_decision_of_the_speaker(text):
    claim = only(text)
    assert (claim.category, claim.aspect, claim.subject) == ("decision", "opt-out", ADA.id)


@pytest.mark.parametrize(
    ("text", "category", "aspect"),
    [
        ("My name is Noor", "persona", "identity"),
        ("I'm a nurse", "persona", "occupation"),
        ("I can't stand cilantro", "persona", "preference"),
        ("I loved the concert in Lyon", "event", None),
        ("I have two kids", "persona", "people"),
        ("I swim every morning", "persona", "habit"),
        ("I need wheelchair access", "persona", "allergy"),
        ("The scan showed that I have arthritis", "persona", "health"),
        ("I'm on crutches for six weeks", "event", "state"),
        ("I'm worried about my age", "persona", None),
    ],
)
def test_a_fact_has_a_category_and_a_heading(text, category, aspect):
    claim = only(text)
    assert (claim.category, claim.aspect) == (category, aspect)
