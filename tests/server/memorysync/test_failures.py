import json

import pytest
from memorysync import AuthError, NotFoundError, ValidationError

OWNER = {"tenant_id": "default", "user_id": "ada"}


def nested(depth):
    return json.loads('{"a":' * depth + "1" + "}" * depth)


def test_the_client_raises_its_own_errors(ms, connect):
    cases = [
        (lambda: connect(key="wrong").query("Hi"), AuthError, 401, "UNAUTHORIZED", "API key"),
        (lambda: connect(None).add("Hi"), ValidationError, 400, "MISSING_END_USER_ID", "X-End-User-ID"),
        (lambda: ms.add("Hi", importance=2), ValidationError, 422, "VALIDATION_ERROR", "importance"),
        (lambda: ms.get(12345), NotFoundError, 404, "NOT_FOUND", "12345"),
    ]
    for call, kind, status, code, named in cases:
        with pytest.raises(kind, match=named) as raised:
            call()
        body = raised.value.response
        assert (raised.value.status_code, body["error"]["code"]) == (status, code)
        assert (body["detail"], body["request_id"]) == (body["error"]["message"], raised.value.request_id)
        assert ("details" in body["error"]) == (status == 422)


def test_bad_input_is_a_422_that_stores_nothing(raw):
    put = OWNER | {"namespace": ["n"], "key": "k"}
    append = OWNER | {"session_id": "s"}
    bad = {
        "/memory/add": [
            *({"text": text} for text in ("", "  ", 7, "\ud800")),
            *({"text": "Hi", "metadata": each} for each in ({"a": float("nan")}, {"\ud800": 1}, nested(300))),
            {"text": "Hi", "ttl_minutes": 0},
            [],
        ],
        "/memory/query": [{"query": "Hi", "weights": each} for each in ({"semantic": 0}, {"recency": 1, "usage": -1})],
        "/memory/batch-update": [{"items": [{"memory_id": 1}]}, {"items": [{"memory_id": 1, "tags": []}] * 2}],
        "/memory/decision/resolve": [{"decision_id": "dec_" + "9" * 30, "winning_memory_id": 1}],
        "/v1/state/put": [put | {"value": each} for each in ([], {"a": "\ud800"}, {"a": float("inf")}, nested(198))],
        "/v1/history/append": [
            append | {"turns": [{"role": "user", "content": "I live in Oslo."}, {"role": "", "content": ""}]},
            append | {"turns": [{"role": "user", "content": "", "payload": nested(300)}]},
        ],
        "/v1/history/delete": [OWNER, append | {"ids": [1]}, OWNER | {"ids": ["m_1"]}],
    }
    for path, bodies in bad.items():
        for body in bodies:
            response = raw.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})
            assert response.status_code == 422, (path, body)
            assert isinstance(response.json()["error"]["details"], list)
    assert raw.get("/v1/memory/default/ada/list", params={"metadata": "{"}).status_code == 422
    assert raw.get("/memory/export").json()["user_id"] == 0


def test_the_deepest_json_that_is_taken_can_be_read_back(raw):
    for path, body, field in [
        ("/v1/state/put", OWNER | {"namespace": ["n"], "key": "k", "index": False}, "value"),
        ("/memory/add", {"text": "Hi"}, "metadata"),
    ]:
        statuses = [raw.post(path, json=body | {field: nested(depth)}).status_code for depth in range(190, 203)]
        assert (statuses[0] < 300, statuses[-1], max(statuses)) == (True, 422, 422)
    for path in ("/v1/export?user_id=ada", "/memory/export"):
        raw.get(path).raise_for_status()


def test_a_route_that_we_lack_says_so(ms, raw):
    calls = [ms.graph, ms.intelligence, ms.knowledge_stats, ms.get_ontology, ms.refresh, ms.synthesize, ms.list_imports]
    calls += [
        lambda: ms.summarize([1]),
        lambda: ms.feedback(1, "positive"),
        lambda: ms.search_routed("Hi"),
        lambda: ms.update_ontology(content_types=["x"]),
        lambda: ms.upload(b"Hi", filename="a.txt"),
        lambda: ms.create_relation(1, to_memory_id=2, relationship_type="similar"),
    ]
    for call in calls:
        with pytest.raises(NotFoundError, match="is not supported by Threadkeep"):
            call()
    for path in ("/org/billing/usage-summary", "/auth/me", "/api/v2/integrations/connections"):
        assert "is not supported" in raw.get(path).json()["detail"]
    assert raw.delete("/memory/user/purge").json()["error"]["code"] == "FORBIDDEN"
