from tests.server.evermemos.calls import META, V1, message, meta, result

USERS = {"ada": {"full_name": "Ada", "role": "user"}, "bob": {"role": "Engineer"}, "cy": {"full_name": "Cy"}}


def stored(http, group_id="team", **options):
    return result(http.get(META, params={"group_id": group_id}, **options))


def members(keep):
    return {each.id for each in keep.groups(group_id="team").groups[0].participants}


def test_a_second_post_overwrites_the_first(http):
    first = result(http.post(META, json=meta(description="Old", tags=["a"], user_details=USERS, created_at="today")))
    assert first == stored(http)
    assert (first["user_details"], first["conversation_created_at"], first["is_default"]) == (USERS, "today", False)
    http.post(META, json=meta(scene="assistant", name="New"))
    second = stored(http)
    assert [second[name] for name in ("id", "scene", "name", "description", "tags", "user_details")] == [
        first["id"], "assistant", "New", None, [], {},
    ]  # fmt: skip


def test_a_bad_description_is_refused(http):
    assert http.post(META, json=meta(scene="work")).status_code == 400
    assert http.post(META, json=meta(default_timezone="Mars/Olympus")).status_code == 422
    assert http.post(META, json={"scene": "assistant", "created_at": ""}).status_code == 422
    assert http.get(META, params={"group_id": "team"}).status_code == 404


def test_patch_replaces_only_the_given_fields(http, keep):
    http.post(META, json=meta(description="Kept", tags=["a"], user_details=USERS))
    http.post(V1, json=message(0, "bob", "Hello"))
    changed = result(http.patch(META, json={"group_id": "team", "tags": [], "description": None, "scene": "assistant"}))
    assert (changed["updated_fields"], changed["scene"]) == (["tags"], "group_chat")
    assert [stored(http)[name] for name in ("description", "tags", "user_details")] == ["Kept", [], USERS]

    http.patch(META, json={"group_id": "team", "user_details": {"ada": {"full_name": "Ada L."}}})
    assert stored(http)["user_details"] == {"ada": {"full_name": "Ada L."}}
    assert members(keep) == {"ada", "bob"}  # Bob has spoken
    nothing = http.patch(META, json={"group_id": "team"}).json()
    assert (nothing["message"], nothing["result"]["name"]) == ("No fields need updating", None)


def test_the_default_stands_in_and_no_group_edits_it(http, keep):
    http.post(META, json=meta(None, name="Default", user_details=USERS))
    http.post(V1, json=message(0, "ada", "Hello"))
    answer = http.get(META, params={"group_id": "team"})
    assert (answer.json()["message"], result(answer)["is_default"]) == ("Using default config", True)
    for change in ({"group_id": "unknown", "name": "Changed"}, {"group_id": "unknown"}):
        assert http.patch(META, json=change).status_code == 404
    assert result(http.get(META))["name"] == "Default"
    assert [(group.group_id, group.scene) for group in keep.groups().groups] == [("team", "group_chat")]
    assert members(keep) == {"ada"}


def test_an_end_user_describes_only_their_private_chat(http, keep):
    ada = {"X-End-User-ID": "ada"}
    http.post(META, json=meta(None, user_details=USERS))
    http.post(META, json=meta("shared", user_details=USERS))
    for group_id in (None, "shared"):
        assert http.post(META, json=meta(group_id), headers=ada).status_code == 403
    assert stored(http, "", headers=ada)["user_details"].keys() == {"ada"}
    assert stored(http, "shared", headers={"X-End-User-ID": "eve"})["user_details"] == {}

    for role in ("assistant", "user"):
        result(http.post(META, json=meta(user_details={"bob": {"role": role}}), headers=ada))
    assert keep.groups(user_id="bob", group_id="team").total == 0
