"""How an episode is worded in English, and what marks the turns of an English conversation."""

import re
from collections.abc import Sequence
from datetime import date

from threadkeep.extract.english import reporting
from threadkeep.extract.english import topics as noun_phrases
from threadkeep.extract.saying import Saying
from threadkeep.language.english.date_words import MONTH_NAMES
from threadkeep.language.words import terms

headline, is_sound, is_whole, topics = reporting.headline, reporting.is_sound, reporting.is_whole, noun_phrases.topics

SENTENCE_LENGTH = 220  # characters
TITLE_LENGTH = 90

_QUESTION_OPENS = r"(?:can|could|do|will|would|should|is) (?:you|I|it|this|that)\b"
_SPLICED_QUESTION = re.compile(rf"^((?:I|My)\b.*?), (?:so )?({_QUESTION_OPENS}[^?]*)\??$")

PLEASANTRY = re.compile(
    r"^\W*(?:hi+|hey+|hello|yo|(?:good )?(?:morning|evening|afternoon|night)|thanks?|thx|ty|cheers|bye|goodbye"
    r"|see (?:you|ya)|take care|welcome|congrat\w+|no (?:problem|worries)|you're welcome|sorry|glad|happy to|of course"
    r"|have (?:a|fun)|talk (?:to you )?(?:soon|later)|keep (?:it )?up|good (?:luck|to|call)|long time|hope|enjoy"
    r"|(?:great|nice) (?:to|chatting|talking)|here(?:['’]s| is| are)|below (?:is|are)"
    r"|(?:i['’]m|i am) (?:doing|good)\b)\b"
    r"|\bhow(?:['’]s| is| are| have| was|['’]ve) (?:you|it going|things|your (?:day|week)|everything|life)"
    r"|\b(?:what['’]s (?:up|new)|thank(?:s| you)|let me know|anything else|feel free|(?:how|what) about you"
    r"|would you like me|(?:can|happy to) help (?:you|with)|right track|several (?:steps|strategies|ways|factors|key)"
    r"|let['’]s (?:go through|walk|break|look|dive|take a look|explore|review)|well done"
    r"|(?:great|fantastic|good) (?:way|start|idea|opportunity|choice)|our (?:chat|conversation)"
    r"|message was deleted|glad to|can be (?:challenging|tricky)|agree more|see you|(?:chat|talk) again"
    r"|i['’]m sure|i (?:\w+ )?agree|your advice|(?:is|are) (?:crucial|essential|key|important))\b",
    re.IGNORECASE,
)
GREETING = re.compile(r"^\W*(?:hi+|hey+|hello|hiya|yo|(?:good )?(?:morning|afternoon|evening))\b|\bhow are you", re.I)
COURTESIES = frozenset(
    terms("""
    hi hey hello hiya yo good morning afternoon evening night today tonight everyone guys folks team thanks thx ty
    cheers much lot appreciate welcome problem worries bye goodbye see later soon take care day ok okay great fine well
    cool nice perfect awesome got sounds yes yeah yep sure lol haha help helpful
    """)
)
REACTION = re.compile(
    r"^\W*(?:(?:wow|oh|ah|aw+|yeah|yes|yep|haha\w*|lol|ok|okay|well|and|but|so)\W+)*(?:that|it|this|they|those|these"
    r"|sounds?|looks?|what an?|how \w+!|me too|same|exactly|agreed|i agree|true|awesome|great|nice|cool|you)\b",
    re.IGNORECASE,
)
POINTER = re.compile(
    r"^(?:feels|works|makes|here)\b|\b(?:sounds|looks|seems) (?!to\b)|\b(?:following|above|below)\b(?! (?:the|a|\d))"
    r"|^(?:(?!, | (?:and|but|so|because|when|if) ).)*?\b(?:its?|thats|they(?:ll|re)?|them|he|she|him|his|her|these"
    r"|ones?(?! of)|those|either|the others?|there(?! is| are|['’]?s)|this(?! week| month| year| morning| afternoon))\b"
    r"|^(?:I|we)\b(?:(?!, \w+ you\b).)*\b(?:he|she|him|they|them|their|both|about it)\b"
    r"|^(?:\w+ ){0,2}(?:that|their|both)\b(?! (?:i|we|the|my)\b)"
    r"|\b(?:with|about|do|like|of|for|to|use|so) (?:that|this)\b(?! (?:week|month|year))",
    re.IGNORECASE,
)
PADDING = re.compile(
    r"^(?:\W*(?:(?:wow|oh+|ooh|ah|aw+|hm+|um|ugh|yeah?|yes|yep|haha\w*|lol|ok|okay|and|but|also|btw|by the way|however"
    r"|anyways?|additionally|certainly|absolutely|honestly|unrelated|heads up|so(?! (?:far|many|much)))\b[\s,!:.–—-]+"
    r"|(?:no|well|sure|first|next|then|finally|now|plus|actually|agreed|got it|sorry|thanks|hey|hi|\w+ question), ))+"
    r"|(?:[\s,]+(?:lol|haha\w*|btw|though|tho|too|as well)|\s*[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]|\s:\))"
    r"{1,9}[.!]*$",
    re.IGNORECASE,
)
CLAUSE_END = re.compile(
    rf", (?=(?:and|but|so) (?:I|we|it|my|the|now)\b|{_QUESTION_OPENS}|which\b"
    r"|considering|especially|given that)|; | (?=and (?:now|then) (?:I|we) )| [-–—] (?=I\b)"
)
CHANGE_OF_TOPIC = re.compile(
    r"^\W*(?:\w+\W+){0,2}?(?:by the way|btw|on an?(?:other| different| separate) note|unrelated|separately|heads up"
    r"|(?:another|different|random|new|next) (?:question|topic|subject)|one more thing|chang\w+ (?:the|of) subject)\b",
    re.IGNORECASE,
)
SECOND_PERSON = re.compile(r"\b(?:you|your|u)\b", re.IGNORECASE)
FIRST_PERSON = re.compile(r"\b(?:i|my)\b", re.IGNORECASE)
QUESTION = re.compile(
    r"\?\W*$|^(?:(?:what|where|when|why|how|who) (?:do|does|did|is|are|was|can|should|would|will)|what['’]s"
    r"|(?:can|could|do|did|are|have) you)\b",
    re.IGNORECASE,
)


def introduce(names: Sequence[str], first: date, last: date, about: Sequence[str]) -> str:
    when = f"On {_day(first)}" if first == last else f"Between {_day(first)} and {_day(last)}"
    if about:
        return f"{when}, {_listed(names)} {'talked' if len(names) > 1 else 'wrote'} about {_listed(about)}."
    return f"{when}, {names[0]} {f'talked with {_listed(names[1:])}' if len(names) > 1 else 'wrote in the chat'}."


def call(name: str) -> str:
    if name.lower() in ("user", "assistant", "ai assistant"):
        return f"the {name.lower().replace('ai ', 'AI ')}"
    return name.capitalize() if name.isalpha() and name.islower() else name


def report(saying: Saying) -> str | None:
    told = reporting.reported(saying)
    return told and f"{saying.speaker} {told}."


def quote(saying: Saying) -> str:
    words = _SPLICED_QUESTION.sub(lambda parts: f"{parts[1]}. {_capital(parts[2])}?", _capital(saying.words))
    mark = "" if words.rstrip("’").endswith(tuple(".!?…")) else "?" if saying.manner == "asks" else "."
    return f"{saying.speaker} {reporting.VERBS[saying.manner]}: “{words}{mark}”"


def outline(speaker: str, points: Sequence[str]) -> str:
    return f"{speaker}'s reply covered {_listed([f'“{point}”' for point in points])}."


def title(about: Sequence[str]) -> str:
    return _capital(_listed(about))


def small_talk(names: Sequence[str], day: date) -> str:
    return f"A short {'exchange between' if len(names) > 1 else 'message from'} {_listed(names)} on {_day(day)}"


def join(sentences: Sequence[str]) -> str:
    return " ".join(_capital(each) if each.startswith("the ") else each for each in sentences)


def others(count: int) -> str:
    return f"{count} others"


def _capital(words: str) -> str:
    """Spares a name such as "iPhone"."""
    return words[0].upper() + words[1:] if words.split()[0].islower() else words


def _day(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
