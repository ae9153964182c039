"""English word lists."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# "May" is missing on purpose: it is a month. Apostrophes split words, hence "didn", "ll" and the like.
STOP_WORDS = word_set("""
    a about above after again against all also am an and any are aren as at be because been before being below between
    both but by can cannot could couldn d did didn do does doesn doing don down during each few for from further had
    hadn has hasn have haven having he her here hers herself him himself his how i if im in into is isn it its itself
    ive just ll m me might more most must my myself no nor not of off on once only or other our ours ourselves out over
    own re s same shall she should shouldn so some such t than that the their theirs them themselves then there these
    they this those through to too under until up us ve very was wasn we were weren what when where which while who
    whom whose why will with would wouldn you your yours yourself yourselves
""")

# Forms that a stemmer can't trace to their base, so that "where did she go" finds "I went".
IRREGULAR = dict(
    pair.split(":")
    for pair in """
    ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
    built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drew:draw drawn:draw
    drove:drive driven:drive fed:feed feet:foot fell:fall fallen:fall felt:feel flew:fly flown:fly forgot:forget
    forgotten:forget fought:fight found:find gave:give given:give goes:go gone:go got:get gotten:get grew:grow
    grown:grow heard:hear held:hold kept:keep knew:know known:know learnt:learn led:lead lent:lend lost:lose made:make
    meant:mean men:man met:meet paid:pay ran:run rode:ride ridden:ride said:say sang:sing sung:sing saw:see seen:see
    sent:send slept:sleep sold:sell spent:spend spoke:speak spoken:speak stole:steal stolen:steal stood:stand swam:swim
    taught:teach teeth:tooth thought:think threw:throw thrown:throw told:tell took:take taken:take
    understood:understand went:go woke:wake women:woman won:win wore:wear worn:wear wrote:write written:write
    """.split()  # noqa: SIM905
)

# A full stop after one of these never ends a sentence.
TITLES = word_set("approx capt cf dr e.g fig gov i.e lt mr mrs ms mt mx prof rev sen sgt st vol vs")

# A full stop after one of these ends a sentence only before a capital.
ABBREVIATIONS = word_set("""
    apr apt aug ave co corp dec dept est etc feb fri ft hr hrs inc jan jr jul jun lb lbs ltd mar min mins mon nov oct oz
    rd sep sept sr tbsp thu thur thurs tsp tue tues wed
""")
