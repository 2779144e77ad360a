"""What goes wrong in a day, in headless Chromium: nothing typed is lost, and no failure hidden."""

import socket
import subprocess
from contextlib import suppress
from types import SimpleNamespace

import pytest
import trustme
from playwright.sync_api import expect

from contrasta.desk.accounts import Accounts
from contrasta.document import Article
from contrasta.web.guard import Access
from tests.web.browsing import CHAIN, press, rate

PASSWORD = "una frase larga"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl http2;
        ssl_certificate site.pem; ssl_certificate_key site.pem;
        client_max_body_size 1k;
        proxy_set_header Host $http_host;
        proxy_set_header X-Forwarded-For $remote_addr;
        location / {{
            if (-f {folder}/down) {{ return 502; }}
            proxy_pass http://127.0.0.1:{desk};
        }}
    }}
}}
"""


@pytest.fixture
def shared(start, desk):
    for name in ("Ana Gil", "Luis Paz"):
        Accounts(desk.database).add(name, PASSWORD)
    desk.add(Article(CHAIN))
    return start(desk, Access(names=("mesa.example",)))


@pytest.fixture
def proxy(shared, tmp_path, eventually):
    """nginx before the desk, with HTTPS and HTTP/2. It answers 502 while the file `down` exists."""
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "site.pem"
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = NGINX.format(port=port, desk=shared.base_url.port, folder=tmp_path)
    (tmp_path / "nginx.conf").write_text(settings)

    def is_listening():
        assert nginx.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually(is_listening)
            yield SimpleNamespace(base_url=f"https://127.0.0.1:{port}", down=tmp_path / "down")
        finally:
            nginx.terminate()


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("banner")).to_contain_text(name)


def test_behind_an_https_proxy_every_failure_is_shown(visit, proxy):
    page = visit(proxy, "/items/1", ignore_https_errors=True)
    sign_in(page, "Ana Gil")
    assert page.evaluate("performance.getEntriesByType('navigation')[0].nextHopProtocol") == "h2"
    assert {cookie["secure"] for cookie in page.context.cookies()} == {True}
    proxy.down.touch()
    rate(page, "False", "Mi nota")
    expect(page.locator("#rating .error")).to_contain_text("could not be saved")
    press(page, "Dismiss")
    expect(page.locator("#toast")).to_contain_text("502")
    page.reload()
    proxy.down.unlink()
    page.reload()
    press(page, "Save the rating")
    expect(page.locator(".review")).to_contain_text("Mi nota")

    page.goto("/")
    texts = {"a.txt": f"{CHAIN} ya", "enorme.txt": CHAIN * 20, "c.txt": "Cierran el parque hoy."}
    files = [{"name": name, "mimeType": "", "buffer": texts[name].encode()} for name in texts]
    page.set_input_files("[type=file]", files)
    expect(page.locator("#upload .error")).to_contain_text("enorme.txt: This could not be saved")
    expect(page.locator(".job")).to_contain_text(["Added: 1"] * 2)
    page.once("dialog", lambda question: question.accept())
    page.set_input_files("[type=file]", files[0])
    expect(page.locator(".job")).to_have_count(3)


def test_a_session_ends_mid_edit_while_a_colleague_rates_the_item(visit, shared, desk):
    ana, luis = visit(shared, "/items/1?q=luz"), visit(shared, "/items/1")
    sign_in(ana, "Ana Gil")
    sign_in(luis, "Luis Paz")
    Accounts(desk.database).add("Ana Gil", PASSWORD)
    rate(ana, "False", "La nota de Ana")
    rate(luis, "Satire", "La nota de Luis")
    expect(luis.locator(".review")).to_be_visible()
    ana.locator("#rating .error").get_by_role("link", name="Sign in").click()
    sign_in(ana, "Ana Gil")
    expect(ana).to_have_url("/items/1?q=luz")
    press(ana, "Save the rating")
    expect(ana.locator("#theirs")).to_contain_text("Luis Paz")
    press(ana, "Save mine in its place")
    expect(ana.locator(".review")).to_contain_text("La nota de Ana")


def test_drafts_outlast_a_reload_and_both_switches_but_not_their_saving(visit, client):
    page = visit(client)
    page.locator("#text").fill(CHAIN)
    page.reload()
    page.get_by_role("button", name="Check", exact=True).dblclick()
    page.wait_for_url("/items/1")
    page.go_back()
    expect(page.locator(".narrative")).to_have_count(1)
    expect(page.locator("#text")).to_have_value("")
    assert client.get("/api/items/2").status_code == 404

    client.put("/api/items/1/spans?revision=1", json={"start": 0, "end": 6, "label": "WHEN"})
    page.goto("/items/1")
    page.get_by_label("Note").fill("A medias")
    press(page, "Español")
    page.get_by_role("link", name="Solo el modelo").click()
    page.get_by_role("link", name="Calificar").click()
    expect(page.get_by_label("Nota")).to_have_value("A medias")
    expect(page.get_by_label("Falso", exact=True).first).to_be_attached()
    press(page, "Guardar la calificación")
    expect(page.locator("#rating .error")).to_have_text("Falta rellenar o elegir algo.")


def test_a_correction_outlasts_a_conflict(visit, client, desk, hoax):
    desk.store.add([hoax])
    (stored,) = desk.store
    page = visit(client, f"/archive/{stored.id}")
    page.locator("[name=claim]").fill(CHAIN)
    client.put(f"/api/facts/{stored.id}/correction", json={"rating": "Engañoso"})
    page.reload()
    page.locator("[name=claim]").press("Control+Enter")
    expect(page.locator("#correction .error")).not_to_be_empty()
    expect(page.locator("[name=claim]")).to_be_focused()
    press(page, "Save")
    expect(page.locator("h1")).to_have_text(CHAIN)


def test_the_keyboard_works_through_a_search_and_back(visit, client, add):
    for text in ("Sube el pan del valle.", "Cierra el bar del valle.", "Nieva en el valle.", CHAIN):
        add(text=text)
    page = visit(client, "/queue?size=1&q=valle")
    page.get_by_role("link", name="Nieva").click()
    page.wait_for_url("/items/3?size=1&q=valle")
    for key in ("r", "ArrowRight", "Tab", "Tab", *"rn", "Control+Enter"):
        page.keyboard.press(key)
    expect(page.locator(".review")).to_contain_text("Misleading")
    expect(page.get_by_label("Note")).to_be_focused()
    expect(page.get_by_label("Note")).to_have_value("rn")
    page.get_by_label("Note").blur()
    page.keyboard.press("n")
    page.wait_for_url("/items/2?size=1&q=valle")
    page.keyboard.press("n")
    page.wait_for_url("/items/1?page=2&size=1&q=valle")
    press(page, "Dismiss")
    page.wait_for_url("/queue?size=1&q=valle")
    page.get_by_role("link", name="Rated (1)").click()
    expect(page.locator(".queue .badge")).to_have_text("Misleading")


def test_on_a_phone_the_rating_is_one_tap_away(visit, client, add):
    add(text=f"{CHAIN}.\n" * 20)
    page = visit(client, "/items/1", viewport={"width": 360, "height": 720}, has_touch=True)
    page.get_by_role("link", name="Rate").tap()
    expect(page.locator("#rating-1")).to_be_in_viewport()


def test_a_failing_feed_is_shown_and_a_double_click_removes_one(visit, client, site, eventually):
    for path in ("/a", "/b"):
        site[path] = "<rss><channel><item><title>Hay fiestas</title></item></channel></rss>"
        client.post("/api/feeds", json={"url": site.url + path}).raise_for_status()
    del site["/b"]
    eventually(lambda: client.post("/api/feeds/refresh").json()[1]["error"])
    page = visit(client)
    expect(page.locator("#failing")).to_contain_text(f"{site.url}/b")
    page.get_by_role("link", name="See why").click()
    page.locator("#unfollow-1").hover()
    page.mouse.down(), page.mouse.up()
    expect(page.locator("#feeds li")).to_have_count(1)
    page.keyboard.press("Enter")
    page.locator("#unfollow-2").hover()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    press(page, "Read now")
    expect(page.locator("#feeds [aria-busy]")).to_have_count(0)
    assert len(client.get("/api/feeds").json()) == 1


def test_each_dialog_keeps_its_draft_until_it_is_saved_or_cancelled(visit, client, add, story):
    add(**story)
    page = visit(client, "/items/1")
    dialog, words = page.get_by_role("dialog"), page.locator("#span-words")
    press(page, "Move the parts")
    dialog.get_by_label("Conclusion").select_option(index=4)
    page.keyboard.press("Escape")
    page.locator(".prose .WHO").click()
    words.fill("ayer Ana Ruiz")
    page.reload()
    page.locator("#add-span").click()
    expect(words).to_have_value("")
    press(dialog, "Cancel")
    page.locator(".prose .WHO").click()
    press(dialog, "Save")
    expect(page.locator(".prose .WHO")).to_have_text("ayer Ana Ruiz")
    press(page, "Move the parts")
    expect(dialog.get_by_label("Conclusion")).not_to_have_value("")
    press(dialog, "Cancel")
    press(page, "Move the parts")
    expect(dialog.get_by_label("Conclusion")).to_have_value("")
    assert page.evaluate("sessionStorage.length") == 0
