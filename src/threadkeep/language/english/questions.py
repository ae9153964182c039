"""English cues about what a question asks for, and about what kind of thing a message says."""

import re

from threadkeep.language.english.words import word_set

FIRST_PERSON = word_set("i im ive me mine my myself our ours us we")
SECOND_PERSON = word_set("u ur you your yours yourself")
TIME_WORDS = word_set("""
    ago yesterday today tonight tomorrow last next recently since weekend week weeks month months year years morning
    evening night monday tuesday wednesday thursday friday saturday sunday january february march april june july
    august september october november december
""")
# A reply that opens with one of these says little without the message that it answers.
REPLY_OPENERS = word_set("""
    yes yeah yep yup no nope nah sure ok okay definitely absolutely exactly agreed because it its that thats they he she
    those same both neither about around probably maybe
""")
# Speakers are often labelled with a role, which in a question is an ordinary word.
ROLES = word_set("ai assistant bot human system team user")

ASKS_WHEN = re.compile(
    r"\b(?:when|how long|(?:what|which) (?:day|date|month|year|time)|how many (?:day|week|month|year)s)\b"
)
ASKS_SEVERAL = re.compile(
    r"\b(?:how many|how often|all|both|every|list|summar\w+|in common|(?:kinds?|types?) of|(?:what|which)(?: \w+){0,2} "
    r"(?:are|were|have|has|\w{2,30}[^\Wsaieu]s|\w{2,30}[^\Wo]es))\b"
)
ASKS_PAST = re.compile(
    r"\b(?:did|was|were|had|used to|before|previous(?:ly)?|former(?:ly)?|earlier|ago|ever|past|history|originally)\b"
)
