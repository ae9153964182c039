"""Requests as EverMemOS's own clients send them."""

from datetime import timedelta

from tests.support import MONDAY

V1 = "/api/v1/memories"
META = f"{V1}/conversation-meta"


def replay(http, document, scene):
    """Send what EverMemOS's importer sends for a file, and return every answer."""
    meta = document["conversation_meta"]
    described = {
        "scene": scene,
        "scene_desc": meta.get("scene_desc", {}),
        "name": meta["name"],
        "description": meta.get("description", ""),
        "group_id": meta.get("group_id"),
        "created_at": meta.get("created_at", ""),
        "default_timezone": meta.get("default_timezone", "UTC"),
        "user_details": meta["user_details"],
        "tags": meta.get("tags", []),
    }
    group = {name: value for name, value in [("group_id", meta.get("group_id")), ("group_name", meta["name"])] if value}
    answers = [http.post(META, json=described)]
    for message in document["conversation_list"]:
        sent = {name: message[name] for name in ("message_id", "create_time", "sender", "content")}
        sent |= {"sender_name": message.get("sender_name"), "refer_list": message.get("refer_list", [])}
        answers.append(http.post(V1, json=sent | group))
    return answers


def message(number, sender, content, group_id="team", **fields):
    time = (MONDAY + timedelta(minutes=number)).isoformat()
    said = {"message_id": f"m{number}", "create_time": time, "sender": sender, "content": content}
    return said | {"group_id": group_id} | fields


def meta(group_id="team", **fields):
    return {"scene": "group_chat", "scene_desc": {}, "name": "Team", "created_at": "", "group_id": group_id} | fields


def result(response):
    assert response.status_code == 200, response.text
    assert response.json()["status"] == "ok"
    return response.json()["result"]


def get(http, **filters):
    """With a body, as in the vendor's examples."""
    return result(http.request("GET", V1, json=filters))


def search(http, **filters):
    return result(http.request("GET", f"{V1}/search", json=filters))


def hits(found):
    return [hit for group in found["memories"] for hits in group.values() for hit in hits]


def delete(http, **filters):
    return http.request("DELETE", V1, json=filters)
