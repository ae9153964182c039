"""Ways to reword an English statement: some keep what it says, and some make it about another person or time."""

import re
from random import Random


def _list(text: str) -> list[str]:
    return re.split(r"\s*\|\s*", text.strip())


NAMES = _list("Alice|Mara|Dev|Jonas|Keiko|Luis|Amira|Pete|Sofia|Tariq|Hannah|Chen|Bob|Carol|Nina|Erik|Zoe|Ivan|Tom|Ana")
KIN = _list("""sister|brother|mum|mom|dad|father|wife|husband|partner|boss|coworker|friend|neighbour|son|daughter|cousin
    |roommate|aunt|uncle|grandma|ex|client|teammate|niece|best friend|landlord|girlfriend|mother-in-law|assistant""")
OWNERS = _list("User|The user|User|User Alice|User Ben|Customer|||")
SETTINGS = [
    _list(line)
    for line in """at work|at home|on holiday
    on weekdays|on weekends
    during the week|on Sundays|on Saturdays
    in summer|in winter
    in the morning|in the evening|at night|after lunch
    during the day|after dark
    on my phone|on my laptop|on the tablet|on the TV|on my work computer
    for work|for personal stuff|for school
    with clients|with friends|with family|with my team
    when I travel|when I'm home
    on short trips|on long trips
    for business trips|for family holidays
    for the Atlas project|for the Orion project|for side projects|for the legacy app
    in the office|when working remotely
    for urgent things|for routine things
    in production|in staging|in local development
    for the frontend|for the backend|for scripts
    when cooking|when running|when driving|when studying|when coding
    in emails|in chat|in reports|in slides
    for technical questions|for everyday questions|for legal matters
    during term|during the holidays
    on Mondays|on Fridays|on Wednesdays
    when I'm alone|when the kids are around|when we have guests
    for breakfast|for dinner
    if it rains|if it's sunny
    on my personal account|on the company account""".splitlines()
]
UNASSERTED = _list("""
    What if {}?|Imagine {}.|Let's pretend {}.|If {}, what would change?|Hypothetically, say {}.
    |I dreamt that {}.|People assume {}, but they're wrong.|Translate this: "{}"|My character says "{}"
    |Maybe someday {}.|Write a story where {}.|Would it be odd if {}?|Assume for this exercise that {}.
    |{}. Just kidding!|Supposing {}, then what?|My friend said "{}"|Is this sentence correct: {}?
    |For the role play, {}.|There's a false rumour that {}.|I almost told them {}, as a joke.
    |In an ideal world {}.|Someone on a forum wrote: {}|I wonder what happens if {}
""")
INTENTIONS = _list("""
    I might {}|I'd love to {} one day|I wish I could {}|Should I {}?|I'm tempted to {}|I used to {}
    |Years ago I used to {}|As a kid I used to {}|My friend thinks I should {}|I may {} at some point, not sure
    |I'm wondering whether to {}|Back in college I used to {}|Is it a good idea to {}?|What would it take to {}?
""")
OPENINGS = _list("""
    Actually,|Actually|By the way,|btw|FYI|Update:|Oh and|Just so you know,|Honestly,|So,|Well,|Note that
    |Remember that|For the record,|Quick note:|These days|Big news:|ok so|Hey,|Yeah,|Turns out
""")
ENDINGS = _list("""
    now|now|these days|by the way|lol|, thanks|, just so you know|at the moment|, as you know|haha
    |, believe it or not|since March|as of this week|, so keep that in mind|, which suits me|since last year
""")

_IRREGULAR = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't", "go": "goes"}
_UNINFLECTED = _list("""
    was|wasn't|had|did|didn't|can|can't|cannot|could|will|won't|would|should|may|might|must|went|got|took|gave
    |left|quit|sold|bought|made|met|saw|ate|ran|grew|lost|kept|paid|spent|felt|found|sat|broke|came|began|drew
    |won|let|cut|put|set|woke|slept|drove|wrote|told|thought|outgrew|became|rode|flew|built|taught|heard|said
    |sent|fell
""")
_OPENING = re.compile(
    r"I(?P<short>'m|'ve|'d|'ll)? (?P<adverb>(?:(?:\w+ly|also|never|always|just|still|no longer|often|now) )*)"
    r"(?P<verb>[\w']+)(?P<rest>.*)"
)
_LONG = {"'m": "is", "'ve": "has", "'d": "would", "'ll": "will"}


def inside(text: str) -> str:
    """As it reads in the middle of a sentence."""
    return text if re.match(r"I\b", text) else text[0].lower() + text[1:]


def retell(text: str, who: str) -> str | None:
    """In the third person, where the statement is plain enough."""
    if re.search(r"\b(I|we)\b", text[1:]):
        return None
    if text.startswith("My "):
        told = f"{who}'s {text[3:]}" if who else text[3:]
    elif not (found := _OPENING.fullmatch(text)):
        return None
    elif found["short"]:
        told = f"{who} {_LONG[found['short']]} {found['adverb']}{found['verb']}{found['rest']}"
    else:
        told = f"{who} {found['adverb']}{_third_person(found['verb'])}{found['rest']}"
    return re.sub(r"\bme\b", "them", re.sub(r"\bmy\b", "their", told)).strip()


def action(text: str) -> str | None:
    """What follows "to" in "I'd like to ...", for a statement in the present that denies nothing."""
    found = _OPENING.fullmatch(text)
    if not found or found["adverb"] or re.search(r"n't|\b(not?|never|now|again|been)\b", text):
        return None
    if found["short"]:
        return f"be {found['verb']}{found['rest']}" if found["short"] == "'m" else None
    verb = "be" if found["verb"] == "am" else found["verb"]
    return None if _is_uninflected(verb) else verb + found["rest"]


def denial(text: str, random: Random) -> str | None:
    if not (does := action(text)):
        return None
    verb, _, rest = does.partition(" ")
    if verb == "be":
        return random.choice(["I'm not {}", "I am no longer {}", "I'm not {} anymore"]).format(rest)
    if verb in ("like", "love", "enjoy") and random.random() < 0.6:
        return f"I {random.choice(['hate', 'dislike', 'can not stand', 'am sick of', 'detest'])} {rest}"
    return random.choice(["I don't {}", "I no longer {}", "I don't {} any more", "I do not {}"]).format(does)


def about_another(text: str, random: Random) -> str | None:
    return retell(text, f"My {random.choice(KIN)}")


def about_both(earlier: str, later: str, random: Random) -> tuple[str | None, str | None, bool]:
    """Both in the third person, and whether that is one person."""
    people = [f"My {kin}" for kin in KIN] if random.random() < 0.4 else NAMES
    first, second = random.sample(people, 2)
    is_same = random.random() < 0.6
    return retell(earlier, first), retell(later, first if is_same else second), is_same


def unasserted(text: str, random: Random) -> str:
    if (does := action(text)) and random.random() < 0.6:
        return random.choice(INTENTIONS).format(does)
    return random.choice(UNASSERTED).format(inside(text))


def within(text: str, setting: str, random: Random) -> str:
    return random.choice([f"{setting}, {inside(text)}", f"{setting} {inside(text)}", f"{text} {setting}"])


def join(first: str, second: str, random: Random) -> str:
    if first.startswith("I ") and second.startswith("I ") and random.random() < 0.6:
        return f"{first} and {second[2:]}"
    return first + random.choice([". ", ", ", " and ", "; "]) + second


def dress(text: str, random: Random) -> str:
    """The same statement, as somebody else might type it or a program might note it."""
    draw = random.random()
    if draw < 0.16:
        text = retell(text, random.choice(OWNERS)) or text
    elif draw < 0.3:
        text = f"{random.choice(OPENINGS)} {inside(text)}"
    elif draw < 0.4:
        text = re.sub(r"^I(?:'m|'ve| am)? ", "", text)
    elif draw < 0.46:
        text = text.replace("I'm", "I am").replace("don't", "do not").replace("I've", "I have")
    if text[-1] in '.?!"':
        return text
    if random.random() < 0.1:
        text = f"{text} {random.choice(ENDINGS)}".replace(" ,", ",")
    return text + random.choices([".", "", "!"], [10, 9, 1])[0]


def _is_uninflected(verb: str) -> bool:
    return verb in _UNINFLECTED or (verb.endswith("ed") and not verb.endswith("eed"))


def _third_person(verb: str) -> str:
    if verb in _IRREGULAR or _is_uninflected(verb):
        return _IRREGULAR.get(verb, verb)
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")
