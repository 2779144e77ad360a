"""Narratives through the API and in a browser."""

import io

import openpyxl
from playwright.sync_api import expect

TOLL = "El Ayuntamiento cobrará un peaje de 5 euros por cruzar el puente de Torrealba."
ASKED = "¿Es verdad que cobrarán un peaje de 5 euros en el puente de Torrealba?"
WATER = "El agua del grifo de <b>Valdemora está contaminada con plomo."


def test_an_upload_becomes_narratives_a_report_and_replies(client, add, eventually):
    rows = [f"2026-03-0{day},Hola. {TOLL}" for day in (1, 2, 2)] + [f"2026-02-01,{WATER}"]
    client.post("/api/uploads", files={"file": ("semana.csv", "\n".join(["fecha,texto", *rows]))})

    def listed():
        page = client.get("/api/narratives?since=&sort=size").json()
        return not page["is_updating"] and page["total"] == 2 and page["narratives"]

    toll, _ = eventually(listed)
    assert (toll["claim"], toll["by_day"]) == (TOLL, {"2026-03-01": 1, "2026-03-02": 2})
    assert client.get(f"/api/items?narrative={toll['id']}").json()["total"] == 3
    week = client.get("/api/weekly-report").text
    assert TOLL in week
    assert "Valdemora" not in week
    book = client.get("/api/weekly-report?format=xlsx&since=2026-01-01").content
    assert openpyxl.load_workbook(io.BytesIO(book)).worksheets[1].max_row == 5

    api = f"/api/narratives/{toll['id']}"
    assert client.post("/api/reply", json={"text": ASKED}).json() == {"reply": None}
    rating = {"rating": "false", "note": "Es gratis.", "version": client.get(api).json()["version"]}
    rated = client.put(f"{api}/review", json=rating).json()
    assert "Rating: False\n\nEs gratis." in rated["reply"]["text"]
    assert client.put(f"{api}/review", json=rating).status_code == 409
    assert (
        client.post("/api/reply", json={"text": ASKED}).json()["reply"]["text"]
        == rated["reply"]["text"]
    )
    item = add(text=ASKED)
    assert (item["reply"]["text"], item["narrative"]["side"]) == (rated["reply"]["text"], "asks")
    assert client.get("/api/narratives/999").status_code == 404


def test_a_reviewer_takes_rates_merges_and_splits(client, add, visit):
    for text in (TOLL, f"Hola. {TOLL}", ASKED, WATER):
        add(text=text)
    page = visit(client, permissions=["clipboard-read"])
    expect(page.locator(".spreading h2")).to_have_text([TOLL, WATER])
    page.get_by_role("link", name=TOLL).click()
    page.get_by_role("button", name="Take it").click()
    expect(page.locator(".taken")).to_be_visible()
    expect(page.locator("#catch")).to_contain_text("It will flag 2 messages")
    page.keyboard.press("r")
    expect(page.get_by_label("False", exact=True)).to_be_focused()
    page.keyboard.press("Space")
    page.locator("#rating-note").fill("Es gratis.")
    page.reload()
    page.locator("#rating-save").click()
    page.locator("#reply-copy").click()
    assert "Es gratis." in page.evaluate("navigator.clipboard.readText()")
    expect(page.locator("#catch")).to_contain_text("It will flag 2 messages")

    page.goto("/?unchecked=true")
    expect(page.locator(".spreading h2")).to_have_text([WATER])
    page.goto("/?sort=growth")
    for box in page.locator("[data-list]").all():
        box.check()
    page.locator("#merge-button").click()
    expect(page.locator("#narrative")).to_contain_text("4 messages")
    page.get_by_label(f'Choose "{WATER}"').check()
    page.locator("#split-button").click()
    expect(page.locator("h1")).to_have_text(WATER)
    assert page.url.endswith("?sort=growth")
    page.locator("[data-list]").check()
    page.get_by_role("button", name="Asks about it").click()
    expect(page.locator("#narrative")).to_contain_text("1 asks about it")
    page.locator("#name").fill("El plomo")
    page.locator("#rename-save").click()
    expect(page.locator("h1")).to_have_text("El plomo")
