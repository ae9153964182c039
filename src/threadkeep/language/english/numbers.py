"""English numbers, as far as dates need them."""

import re

_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()  # noqa: SIM905
_VALUES = {
    **{word: value for value, word in enumerate(_ONES, 1)},
    **{word: value for value, word in enumerate(_ORDINALS, 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
    **{"thirtieth": 30, "couple": 2, "few": 3, "several": 4, "half": 0.5},
}

_DIGIT = "|".join(_ONES[:9])
_SPELLED = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{_DIGIT}))?|{'|'.join(reversed(_ONES))})\b"

VAGUE = "couple|few|several"
COUNT = rf"(?:\d{{1,3}}(?:\.5)?|{_SPELLED}(?: and a half)?|(?:a )?(?:{VAGUE})(?: of)?|half an?|an?(?= ))"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[- ]|thirty[- ])?(?:{'|'.join(_ORDINALS)})|thirtieth)\b"
SPELLED_DAY = rf"(?:(?:twenty|thirty)(?:[- ](?:{_DIGIT}))?|{'|'.join(reversed(_ONES[1:]))})\b"
SPELLED_YEAR = rf"(?:two thousand(?: (?:and )?{_SPELLED})?|(?:\w+teen|twenty) (?:hundred (?:and )?|oh )?{_SPELLED})"


def number(words: str) -> float:
    """The value of a `COUNT` or an `ORDINAL`."""
    if digits := re.match(r"[\d.]+", words):
        return float(digits[0])
    return sum(_VALUES.get(word, 0) for word in re.split("[- ]", words)) or 1


def year_number(words: str) -> int:
    if words.lstrip("'").isdigit():
        return int(words.lstrip("'"))
    if words.startswith("two thousand"):
        return 1998 + int(number(words))  # "two" is counted with the rest
    century, rest = words.split(" ", 1)
    return int(100 * number(century) + number(rest))
