"""Values under keys, as a LangGraph store keeps them."""

from fastapi import APIRouter, Request, Response
from pydantic import AliasChoices, Field

from threadkeep.engine import state
from threadkeep.engine.core import Engine
from threadkeep.model.entries import Key, Namespace, NewItem, Prefix, Shelf, Text
from threadkeep.model.fields import JsonObject, Metadata, Number
from threadkeep.model.notes import Label
from threadkeep.server.dialects import Acting
from threadkeep.server.memorysync import wire
from threadkeep.server.memorysync.owners import Owned
from threadkeep.server.memorysync.querying import Question
from threadkeep.server.memorysync.wire import reply

router = APIRouter(prefix="/v1/state")


class _InNamespace(Owned):
    source: Label = "api"
    namespace: Namespace

    def shelf(self, engine: Engine) -> tuple[Engine, Shelf]:
        return self.engine(engine), Shelf(user_id=self.user_id, source=self.source, namespace=self.namespace)


class StateGet(_InNamespace):
    key: Key


class StatePut(StateGet):
    value: JsonObject
    text: Text | None = None
    index: bool = True
    extract: bool = False
    replace_derived_facts: bool = False
    metadata: Metadata = Field(default={})


class StateDelete(_InNamespace):
    keys: list[Key] | None = Field(default=None, description="Absent means all")
    delete_derived_facts: bool = False


class StateList(_InNamespace):
    namespace: Prefix = Field(default=[], validation_alias=AliasChoices("namespace_prefix", "prefix"))
    limit: int = Field(default=100, ge=1, le=5000)
    offset: Number = 0


class StateSearch(StateList):
    query: Question
    limit: int = Field(default=10, ge=1, le=100)


class StateNamespaces(StateList):
    max_depth: int | None = Field(default=None, ge=1, le=1000)


@router.post("/put")
def put_item(engine: Acting, request: Request, body: StatePut) -> Response:
    """Store a value, in place of any earlier one."""
    fields = {name: getattr(body, name) for name in NewItem.model_fields.keys() & StatePut.model_fields.keys()}
    put = state.put(*body.shelf(engine), NewItem(replace_notes=body.replace_derived_facts, **fields))
    return reply(
        {
            "item": wire.entry(put.item),
            "created": put.changed,
            "request_id": request.state.request_id,
            "deleted_fact_ids": list(map(wire.fact_id, put.forgotten)),
            "masked": put.masked,
            "status": "ok",
        }
    )


@router.post("/get")
def get_item(engine: Acting, body: StateGet) -> Response:
    """One item, or null."""
    item = state.get(*body.shelf(engine), body.key)
    return reply({"item": wire.entry(item) if item else None})


@router.post("/list")
def list_items(engine: Acting, body: StateList) -> Response:
    """The items under a namespace, most recently changed first."""
    items, total = state.items(*body.shelf(engine), body.limit, body.offset)
    return reply({"items": list(map(wire.entry, items)), "total": total})


@router.post("/search")
def search_items(engine: Acting, body: StateSearch) -> Response:
    """The items under a namespace that resemble a query, best first."""
    found = state.search(*body.shelf(engine), body.query)
    items = [wire.entry(item) | {"score": score} for item, score in found[body.offset :][: body.limit]]
    return reply({"items": items, "total": len(found)})


@router.post("/delete")
def delete_items(engine: Acting, body: StateDelete) -> Response:
    """Remove keys of one namespace, down to the bytes."""
    return reply(wire.deleted(state.delete(*body.shelf(engine), body.keys, body.delete_derived_facts)))


@router.post("/namespaces")
def list_namespaces(engine: Acting, body: StateNamespaces) -> Response:
    """The namespaces that hold items, in order."""
    return reply({"namespaces": state.namespaces(*body.shelf(engine), body.max_depth)[body.offset :][: body.limit]})
