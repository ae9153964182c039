import httpx

from tests.support import served
from threadkeep import Threadkeep


def test_the_files_need_no_key_run_only_their_own_scripts_and_include_nothing_else(sqlite_file):
    with Threadkeep(sqlite_file) as keep, served(keep) as url, httpx.Client(base_url=url) as http:
        assert http.get("/console/access").json() == {"needs_key": False}
        keep.create_key()
        assert http.get("/console/access").json() == {"needs_key": True}
        for path in ("/", "/console/app.js", "/console/samples/group_chat_zh.json"):
            policy = http.get(path).raise_for_status().headers["content-security-policy"]
            assert "default-src 'none'; script-src 'self';" in policy
            assert "unsafe" not in policy
        for name in ("missing.js", "%2e%2e/__init__.py", "samples/%2e%2e/pyproject.toml"):
            assert http.get(f"/console/{name}").status_code == 404
