"""Make `desk.db`, and in `answers.json` what its API said, with the release that wrote format 1.

Run it with `src` of commit bd7efc9 on PYTHONPATH. The people and the outlets are invented.
"""

import json
import time
from pathlib import Path

import httpx
from contrasta.web.accounts import Accounts
from contrasta.web.desk import Desk
from fastapi.testclient import TestClient

from contrasta.document import FactCheck, Ruling
from contrasta.web.app import create_app
from contrasta.web.guard import Access

HERE = Path(__file__).parent
WATER = "El agua del grifo de Valdecierzo provoca pérdida de memoria"
BRIDGE = "El puente de Torrelumbre se derrumbará el lunes por las obras del tranvía"
POWER = "Mañana cortan la luz en todo Torrelumbre durante tres días por una avería en la central"
MARKET = "No es cierto que el mercado de Valdecierzo abra los domingos por la tarde"
SCHOOL = "El colegio de Peñalumbre cerrará en mayo por una plaga de termitas"
FEED = (
    "<rss><channel><item><title>Habrá fiestas en el valle en junio</title></item></channel></rss>"
)

(HERE / "desk.db").unlink(missing_ok=True)
feed = httpx.MockTransport(lambda request: httpx.Response(200, text=FEED))
desk = Desk(HERE / "desk.db", new_client=lambda: httpx.Client(transport=feed))
desk.store.add([FactCheck(WATER, "https://lupa.example/agua", "La Lupa", "Bulo", Ruling.FALSE)])
Accounts(desk.database).add("Ana Gil", "una frase larga")
api = TestClient(create_app(desk, Access("0.0.0.0")), "http://127.0.0.1:8000")


def call(method, path, **options):
    response = api.request(method, f"/api{path}", **options).raise_for_status()
    return response.json() if response.content else None


def add(text, **fields):
    return call("POST", "/items", json={"text": text, **fields})["id"]


def edit(item, method, path, **body):
    revision = call("GET", f"/items/{item}")["revision"]
    call(method, f"/items/{item}{path}?revision={revision}", json=body or None)


def report(item):
    return call("GET", f"/items/{item}")["report"]


def decide(item, decision):
    edit(item, "PUT", f"/matches/{report(item)['matches'][0]['key']}", decision=decision)


with api:
    call("POST", "/session", json={"name": "Ana Gil", "password": "una frase larga"})
    # 1: a rejected match, moved parts, a span whose question alone changed, and one set to true.
    story = add(
        f"{WATER}. Lo contó ayer Ana Ruiz en la plaza mayor.", headline="Alerta en el valle"
    )
    spans = report(story)["spans"]
    false = next(span for span in spans if span["veracity"] == "false")
    edit(story, "PUT", "/spans", **false | {"label": "WHY"})
    edit(story, "PUT", "/spans", **spans[-1] | {"veracity": "true"})
    edit(story, "PUT", "/parts", HEADLINE=0, LEAD=19, BODY=80)
    decide(story, "rejected")
    # 2: a confirmed match, which was only related.
    decide(add(f"{WATER.replace('Valdecierzo', 'Torrelumbre')}."), "confirmed")
    # 3: rated with no link. 4: the copy that it dismissed. 5: a later copy, dismissed by hand.
    bridge, _ = add(BRIDGE), add(f"{BRIDGE} ya")
    edit(bridge, "PUT", "/review", rating="Falso", note="Las obras acabaron.", with_copies=True)
    edit(
        add(f"Aviso a los vecinos del barrio alto y de la ribera. {BRIDGE}."),
        "PUT",
        "/status",
        status="dismissed",
    )
    # 6: rated with a link. It takes the last outlet, which is the desk's address.
    edit(add(MARKET), "PUT", "/review", rating="Falso", url="https://faro.example/mercado")
    # 7: rated and deleted. 8 still holds its words.
    power = add(POWER)
    edit(power, "PUT", "/review", rating="Falso", claim=f"{POWER}, dice Zarzaparrilla")
    edit(add(f"{POWER}."), "PUT", "/status", status="dismissed")
    edit(power, "DELETE", "")
    # 9: its rating cites an imported fact-check. 10 and 11: the same rating twice.
    cited = {"claim": WATER, "url": "https://lupa.example/agua", "publisher": "La Lupa"}
    edit(add(f"Ojo. {WATER}."), "PUT", "/review", rating="Engañoso", **cited)
    for text in (SCHOOL, f"Me cuentan esto. {SCHOOL}."):
        twin = {"claim": SCHOOL, "url": "https://faro.example/colegio", "publisher": "El Faro"}
        edit(add(text), "PUT", "/review", rating="Falso", **twin)
    # 12: not assessed. 13: from an upload. 14: from a feed.
    add("This text is in English, and so it is not assessed at all.")
    table = "id,texto,canal\na1,La librería de la plaza cerrará en junio.,correo\na2,,web\n"
    call("POST", "/uploads", files={"file": ("avisos.csv", table)})
    while call("GET", "/jobs/1")["state"] == "running":
        time.sleep(0.1)
    call("POST", "/feeds", json={"url": "https://faro.example/rss"})
    while not call("GET", "/feeds")[0]["visited"] or desk.rematch():
        time.sleep(0.1)
    paths = ["/jobs", "/feeds", *(f"/items/{item}" for item in range(1, 15) if item != power)]
    lines = (f'"{path}": {json.dumps(call("GET", path), ensure_ascii=False)}' for path in paths)
    (HERE / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
