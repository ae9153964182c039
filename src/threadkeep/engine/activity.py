"""A scope's messages month by month, with the longest topics of each."""

from calendar import monthrange
from collections import Counter, defaultdict
from datetime import date

from threadkeep.engine import scopes, views
from threadkeep.engine.core import Engine
from threadkeep.engine.scopes import Scope
from threadkeep.model.activity import Activity, Month, Topic
from threadkeep.model.rows import from_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store.activity import Stretch, stretches
from threadkeep.store.transaction import Transaction

TOPICS = 3


def activity(engine: Engine, request: ScopeRequest) -> Activity:
    months = defaultdict(list)
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        for stretch in stretches(db, scope.spaces):
            months[stretch.day.replace(day=1)].append(stretch)
        return Activity(months=[_month(db, scope, first, months[first]) for first in sorted(months)])


def _month(db: Transaction, scope: Scope, first: date, found: list[Stretch]) -> Month:
    days, lengths = [0] * monthrange(first.year, first.month)[1], Counter[int]()
    for stretch in sorted(found):
        days[stretch.day.day - 1] += stretch.messages
        lengths[stretch.episode_id] += stretch.messages
    del lengths[0]
    longest = views.visible(db, scope, [id for id, _ in lengths.most_common(TOPICS)])
    topics = [
        Topic(episode_id=id, title=each.body["title"], first_time=from_micros(each.body["first_time"]))
        for id, each in longest.items()
    ]
    return Month(
        month=f"{first:%Y-%m}",
        first_time=from_micros(min(stretch.first_time for stretch in found)),
        days=days,
        topics=topics,
    )
