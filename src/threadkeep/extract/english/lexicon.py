"""The closed classes of English words, its common verbs, and their inflection."""

from threadkeep.language.english.words import word_set

BE = word_set("am is are was were")
MODALS = word_set("will would shall should can could may might must")
AUXILIARIES = BE | MODALS | word_set("have has had do does did")
SUBJECTS = word_set("i we you he she it they")
POSSESSIVES = word_set("my our your his her its their")
DETERMINERS = POSSESSIVES | word_set("a an the this that these those some any every each no all both another")
PREPOSITIONS = word_set("""
    according about above across after against along around as at before behind below between by despite down during for
    from in inside into like near of off on out outside over per since through throughout till to toward towards under
    until up via with within without
""")
CONJUNCTIONS = word_set("and but so because cause cuz plus yet then though although however")
SUBORDINATORS = word_set("when whenever while since after before once until as because although though even ever")
CONDITIONS = word_set("if unless suppose supposing imagine assuming hypothetically whether")
QUESTION_WORDS = word_set("what who whom whose which where when why how")
FIRST_PERSON = word_set("i me my mine myself")
PLURAL_FIRST_PERSON = word_set("we us our ours ourselves")
SECOND_PERSON = word_set("you your yours yourself u ur ya")
THIRD_PERSON = word_set("it its they them their he him his she her")

# They add nothing to a claim, unless they soften a "not".
FILLERS = word_set("""
    really actually also just definitely totally literally honestly absolutely basically truly super certainly indeed
    def defs seriously obviously personally definetly thankfully
""")
ADVERBS = FILLERS | word_set("""
    always never often sometimes usually still already even only ever almost rather kinda sorta somewhat now then once
    first maybe perhaps much very quite too not both all soon seldom longer mostly later again pretty lately
""")
AFFIRMATIONS = word_set("yes yeah yep yup yea sure ok okay absolutely definitely certainly")
HE_WORDS = word_set("husband boyfriend father dad son brother grandpa grandfather grandad grandson uncle nephew")
SHE_WORDS = word_set("wife girlfriend mother mom mum daughter sister grandma grandmother granddaughter aunt niece")
DENIALS = word_set("no nope nah")
INTERJECTIONS = word_set("""
    oh ohh ooh ooo ah aw aww awe wow hey hi hello yo well hmm um uh lol lmao ha haha hahaha hehe omg ugh btw fyi anyway
    anyways tbh ps thanks sorry cool nice great awesome alright unfortunately fortunately luckily sadly besides update
    reminder note like plus oops yay yum man dude gosh neat true same right oooh ohhh ahh awww whoa woah yummy ouch oof
    mmm hmmm hah hahah yikes heck
""")
AFTERTHOUGHTS = word_set("""
    too though tho lol lmao ha haha hahaha hehe tbh btw actually also either anyway anyways please yeah etc indeed
""")
# Phrases that only steer the talk, at either end of a clause.
_ASIDES = """
    as well, by the way, of course, to be honest, to be fair, in addition, in fact, for sure, you know, i mean,
    not really, for example, for instance, heads up, in the meantime, other than that, that said, me too, same here,
    one thing, good news, bad news, in general, or something, and stuff, and all, on the other hand, believe it or not,
    just so you know, for the record, oh my, so now, at least
"""
ASIDES = frozenset(tuple(phrase.split()) for phrase in _ASIDES.split(","))

TIME_WORDS = word_set("""
    today tonight tomorrow tmr tmrw yesterday morning afternoon evening night day days week weeks weekend weekends month
    months year years time summer winter spring autumn fall quarter semester sprint season past last next coming ago
    monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun january
    february march april may june july august september october november december lately nowadays earlier
""")
FUNCTION_WORDS = (
    AUXILIARIES | SUBJECTS | DETERMINERS | PREPOSITIONS | CONJUNCTIONS | SUBORDINATORS | QUESTION_WORDS | ADVERBS
) | (FIRST_PERSON | PLURAL_FIRST_PERSON | SECOND_PERSON | THIRD_PERSON | word_set("be been being or if there here"))
# Words that name nothing in particular. A claim needs some other word, and a later "it" cannot stand for them.
EMPTY_WORDS = word_set("""
    glad happy sure able good great nice sorry excited proud lucky grateful thankful ready hard easy lot lots bit way
    more most many few new big little best better fan fun chance hope kind sort one ones something anything everything
    nothing back away two three four five six seven eight nine ten twenty thirty forty fifty hundred right stuff ago yet
    anymore thing things idea ideas moment moments experience part point place others other else same similar different
    cool awesome amazing wonderful fantastic interesting bad fine ok okay funny true crazy weird long huge enough far
    curious confused tempted hooked busy tired bored stuck lost interested someone somewhere everyone anyone people
    plenty couple favorite favourite favorites favourites absolute blast try look guess rest mind problem help advice
    suggestion suggestions tips question chat conversation picture photo pic outside inside together done wrong
    twice someday sometime several
""")
# Verbs that say enough with no object: "I swim", but not "I apply".
ACTIVITIES = word_set("""
    bake camp climb code cook cycle dance draw drink drive exercise fast fish fly garden graduate hike hunt jog knit
    marry meditate paint read retire run sail sew shop sing skate ski smoke surf swim teach travel volunteer walk write
    bowl crochet golf kayak skateboard snowboard work
""")
# A whole clause may follow these with no "that".
REPORTING = word_set("""
    think thought know knew guess feel felt say said says hope hoping hear heard believe bet mean realize realized
    realise realised wish suppose find found sure glad sorry told tell remember remembered noticed admit swear afraid
    worried happy seems seem suggested figured figure assume learned promised promise forget forgot ensure decided
    agreed doubt imagine showed shows requested recommended advised read see saw lucky sad mad excited
""")
# After "I am" has been left out: "Allergic to nuts", "Off sick today".
STATES = word_set("""
    allergic intolerant vegan vegetarian pescatarian diabetic pregnant married single divorced retired based born fluent
    interested afraid scared off away stuck sick busy unavailable offline wfh responsible subscribed
""")

# Verbs of feeling and having, which seldom follow "to" and so may start a new predicate anywhere.
STATIVE_VERBS = word_set("love like prefer hate dislike enjoy want need own avoid believe think adore tend refuse")
LIKING = word_set("love loved like liked enjoy enjoyed hate hated")
# These are seldom nouns.
PLAIN_VERBS = STATIVE_VERBS | word_set("""
    accept achieve add adhere adjust admire adopt afford agree allow analyse analyze apply appreciate approve arrange
    arrive ask assist attend bake become begin believe bring build buy cancel carry celebrate cherish choose collaborate
    collect come communicate compete confirm connect consider consume continue contribute crave create decide
    decorate define deliver deploy depend despise detest develop discover discuss donate draw earn eat enable encourage
    ensure evaluate expand expect expire explain explore feel find finish follow forget gather generate get give go grow
    happen hear identify implement improve include inspire integrate intend invest invite involve join keep know learn
    leave lend let listen live loathe lose maintain make manage marry meditate meet migrate motivate optimise optimize
    organise organize oversee owe participate perform prepare prioritise prioritize protect provide publish pursue put
    read receive recommend recover reduce refine relax relocate rely remember remind remove renew replace reply require
    respond retire save say see seek seem sell send serve settle sew sing sit solve speak specialise specialize spend
    submit suffer suggest take teach tell try understand unsubscribe use verify wake wear weigh write
""")
VERBS = PLAIN_VERBS | word_set("""
    act aim answer book break call camp care catch change check clean climb close coach code commute cook cost cover cut
    cycle dance deal design do draft drink drive drop email end exercise fast feed fix fly focus garden hand handle hang
    have head help hike hold hope host hunt jog knit land launch lead lift look mean merge message miss move offer open
    order pack paint pass pay pick plan play post practice practise present promise pull push quit raise reach release
    rent report rest return review ride run set share ship shop show sign ski skip sleep smoke start stay stick stop
    struggle study support surf swim switch talk test text track train travel treat trust turn update value visit
    volunteer wait walk watch win work worry balance bet chat chill dye figure fill fish grab guess hire lay major mask
    coordinate sail skate sound taste throw touch wash wish wonder
""")
IRREGULAR_PAST = word_set("""
    was were had did ate became began bent bit blew bought broke brought built came caught chose dealt drank drew drove
    dug fed fell felt flew forgave forgot fought found froze gave got grew heard held hid hung kept knew learnt led left
    lent lost made meant met paid ran rang rode rose said sang sat saw sent shook shot slept sold spent spoke stole
    stood struck stuck swam swore taught thought threw told took tore understood went woke won wore wrote quit put hit
    hurt cut set retook rewrote rebuilt redid overcame undertook underwent withdrew
""")
PARTICIPLES = word_set("been done gone seen taken given written eaten driven flown broken chosen known grown gotten")
_PRESENT_IN_ED = word_set("need feed speed breed bleed succeed proceed exceed shed embed bed red hundred indeed wed")
_NOUNS_IN_LY = word_set("family july italy sicily belly jelly rally assembly supply emily kelly lily molly sally")
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has"}


def is_past(word: str) -> bool:
    return word in IRREGULAR_PAST or (word.endswith("ed") and word not in _PRESENT_IN_ED)


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and word not in VERBS and not VERBS.isdisjoint([word[:-3], f"{word[:-3]}e", word[:-4]])


def is_activity(word: str) -> bool:
    stem = word.removesuffix("ing").removesuffix("ed")
    return not ACTIVITIES.isdisjoint([word, stem, f"{stem}e", stem[:-1] if stem != word else "", BASE_FORMS.get(word)])


def is_verb(word: str) -> bool:
    return word in AUXILIARIES or word in VERBS or word in BASE_FORMS or is_past(word)


def is_content(word: str) -> bool:
    """Whether it is a noun, a name or a telling adjective, as far as can be seen without its neighbours."""
    if word in FUNCTION_WORDS or word in EMPTY_WORDS or word in TIME_WORDS or not word[:1].isalnum():
        return False
    return "-" in word or not (
        is_verb(word) or word in PARTICIPLES or is_gerund(word) or is_adverb(word) or word in INTERJECTIONS
    )


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and word not in VERBS and word not in _NOUNS_IN_LY)


def singular(verb: str) -> str:
    """The form that follows "he" or "she"."""
    if verb in _SINGULAR or verb in MODALS or is_past(verb):
        return _SINGULAR.get(verb, verb)
    if verb.endswith(("ss", "sh", "ch", "x", "z", "o", "us")):
        return f"{verb}es"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies"
    return verb if verb.endswith("s") else f"{verb}s"


BASE_FORMS = {singular(verb): verb for verb in VERBS if not is_past(verb)}
