import re

import pytest

from contrasta.desk import accounts
from contrasta.desk.accounts import Accounts
from contrasta.web.guard import Access

ANA = {"name": "Ana Gil", "password": "una frase larga"}


@pytest.fixture
def shared(start, desk):
    """A client of a desk that is set up as for other machines, though it listens on loopback."""
    Accounts(desk.database).add(**ANA)
    return start(desk, Access("0.0.0.0", ("Mesa.example",)))


@pytest.mark.parametrize(
    ("access", "needed"),
    [
        (Access(), False),
        (Access("localhost"), False),
        (Access("::1"), False),
        (Access("0.0.0.0"), True),
        (Access(""), True),
        (Access("192.168.1.5"), True),
        (Access(names=("mesa.example",)), True),
    ],
)
def test_sign_in_is_needed_wherever_others_can_reach(access, needed):
    assert access.needs_sign_in is needed


def test_the_host_header_is_checked(client, shared):
    def accepted(server, host):
        return server.get("/api/health", headers={"Host": host}).status_code == 200

    hosts = [
        "localhost:8000",
        "[::1]:80",
        "192.168.1.5",
        "mesa.example",
        "localhost.x.example",
        "[",
    ]
    assert [host for host in hosts if accepted(client, host)] == hosts[:2]
    assert [host for host in hosts if accepted(shared, host)] == hosts[:4]
    assert client.get("/", headers={"Host": "["}).status_code == 400


def test_cross_site_writes_are_refused(client, story):
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/api/items", json=story, headers=headers).status_code == 403
    assert client.get("/api/items").json()["total"] == 0
    own = {"Origin": str(client.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/items", json=story, headers=own).status_code == 201


def test_every_answer_has_a_strict_policy(client):
    for path in ("/", "/docs", "/nowhere", "/api/items/9", "/static/desk.js"):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy


def test_without_a_session_only_signing_in_and_health_answer(client, shared):
    answered = {
        path
        for path, methods in client.get("/openapi.json").json()["paths"].items()
        for method in methods
        if shared.request(method, re.sub(r"{\w+}", "1", path)).status_code != 401
    }
    assert answered == {"/api/health", "/api/session"}
    for page in ("/", "/items/1", "/sources", "/docs"):
        assert shared.get(page).headers["Location"].startswith("/sign-in")


def test_signing_in_leads_back_but_never_to_another_site(shared):
    sign_in = shared.get("/items/1?q=agua&page=2").headers["Location"]
    shared.post("/api/session", json=ANA)
    assert shared.get(sign_in).headers["Location"] == "/items/1?q=agua&page=2"
    for address in ("//x.example", "/\\x.example", "/\t/x.example", "javascript:alert(1)"):
        assert shared.get("/sign-in", params={"next": address}).headers["Location"] == "/"


def test_edits_carry_the_name_of_whoever_signed_in(shared, story):
    response = shared.post("/api/session", json={**ANA, "name": "ana gil"})
    assert "HttpOnly" in response.headers["Set-Cookie"]
    shared.cookies.clear()
    shared.headers["Authorization"] = f"Bearer {response.json()['token']}"
    shared.post("/api/items", json=story)
    rate = {"url": "/api/items/1/review?revision=1", "json": {"rating": "Falso"}}
    assert shared.put(**rate).json()["review"]["reviewer"] == "Ana Gil"
    assert "Ana Gil has changed" in shared.put(**rate).json()["error"]
    shared.delete("/api/session")
    assert shared.get("/api/items").status_code == 401


def test_no_secret_is_stored_and_a_removed_reviewer_is_signed_out(shared, desk):
    token = shared.post("/api/session", json=ANA).json()["token"]
    stored = b"".join(file.read_bytes() for file in desk.store.path.parent.glob("*.db"))
    assert token.encode() not in stored
    assert ANA["password"].encode() not in stored
    assert shared.get("/api/items").status_code == 200
    Accounts(desk.database).remove("Ana Gil")
    assert shared.get("/api/items").status_code == 401


def test_guessing_is_slowed_down(shared, monkeypatch):
    monkeypatch.setattr(accounts, "ATTEMPTS_PER_MINUTE", 2)
    tries = [("Ana Gil", "a"), ("Nadie", ""), ("ANA GIL", "b"), ("Ana Gil", ANA["password"])]
    answers = [shared.post("/api/session", json={"name": n, "password": p}) for n, p in tries]
    assert [answer.status_code for answer in answers] == [401, 401, 401, 429]


def test_another_persons_wrong_passwords_lock_nobody_out(shared, monkeypatch):
    def sign_in(address, password=ANA["password"], cookie=""):
        headers = {"X-Forwarded-For": address, "Cookie": cookie}
        return shared.post("/api/session", json=ANA | {"password": password}, headers=headers)

    monkeypatch.setattr(accounts, "ATTEMPTS_PER_MINUTE", 1)
    office, neighbour, home = "2001:db8::1", "2001:db8::2", "192.0.2.7"
    known = f"contrasta_known={sign_in(office).cookies['contrasta_known']}"
    assert sign_in(office, "otra").status_code == 401
    assert sign_in(neighbour, cookie="contrasta_known=inventada").status_code == 429
    assert sign_in(home).status_code == 200
    assert sign_in(office, cookie=known).status_code == 200
    assert [sign_in(office, "otra", known).status_code for _ in range(2)] == [401, 429]
