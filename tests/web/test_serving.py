"""What a program, a monitor or a browser relies on, whichever route it calls."""

import mimetypes
import shutil
import subprocess
import sys
from types import SimpleNamespace

from contrasta.desk.accounts import Accounts
from contrasta.document import Article
from contrasta.web.guard import Access


def test_health_fails_on_a_full_disk(client, monkeypatch):
    assert client.get("/api/health").json() == {"status": "ok"}
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=4096))
    response = client.get("/api/health")
    assert (response.status_code, "disk is full" in response.json()["error"]) == (503, True)


def test_scripts_do_not_take_their_type_from_the_system(start, desk):
    for extension in (".js", ".css"):
        mimetypes.add_type("text/plain", extension)
    client = start(desk)
    names = ("desk.js", "desk.css", "report.css")
    types = [client.get(f"/static/{name}").headers["Content-Type"].split(";")[0] for name in names]
    assert types == ["text/javascript", "text/css", "text/css"]


def test_a_bad_field_is_explained_in_the_readers_language(client):
    client.cookies["contrasta_language"] = "es"
    long = client.put("/api/items/1/review?revision=x", json={"rating": "a" * 101})
    assert long.json()["error"] == (
        "«revision» debe ser un número entero. «rating» admite como mucho 100 caracteres."
    )
    assert "«page» no puede ser menor que 1." in client.get("/?page=0").text
    assert "'csv', 'xlsx', 'claimreview'." in client.get("/api/export?format=a").json()["error"]
    assert client.patch("/api/items").json()["error"] == "Esa dirección no admite ese método."


def test_wrong_methods_and_types_are_refused(client):
    for method, path, allowed in (
        ("OPTIONS", "/api/items/1/review", "PUT, DELETE"),
        ("DELETE", "/api/feeds/refresh", "POST"),
    ):
        response = client.request(method, path)
        assert (response.status_code, response.headers["Allow"]) == (405, allowed)
    assert client.get("/api/facts?until=0").status_code == 422
    assert client.put("/api/facts/settings", json={"automatic": 0}).status_code == 422


def test_the_api_does_what_its_document_says(start, desk, hoax, tmp_path):
    """The desk of these tests can look up no host but its own test site."""
    desk.store.add([hoax])
    desk.add(Article(f"{hoax.claim}."))
    Accounts(desk.database).add("Ana Gil", "una frase larga")
    token = Accounts(desk.database).sign_in("Ana Gil", "una frase larga")
    client = start(desk, Access("0.0.0.0"))
    client.headers["Authorization"] = f"Bearer {token}"
    document = client.get("/openapi.json").json()
    answer = document["paths"]["/api/check"]["post"]["responses"]["200"]["content"]
    assert answer["application/json"]["schema"]["$ref"] == "#/components/schemas/Report"
    assert "verdict" in document["components"]["schemas"]["Report"]["required"]
    assert document["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    options = {
        "--header": f"Authorization: Bearer {token}",
        "--checks": "all",
        # A request of the right shape may still be refused: a span outside the text, say.
        "--exclude-checks": "positive_data_acceptance",
        # It would end the session that the others use.
        "--exclude-operation-id": "sign_out",
        "--phases": "fuzzing",
        "--max-examples": "3",
        "--seed": "1",
    }
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        str(client.base_url.join("/openapi.json")),
    ]
    command += [f"{name}={value}" for name, value in options.items()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
