"""A newsroom's day, in headless Chromium."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from contrasta.desk.accounts import Accounts
from contrasta.document import Article
from contrasta.web.guard import Access
from tests.readers import samples
from tests.web.browsing import CHAIN, press, rate

SELECT = """words => {
    const run = [...document.querySelectorAll('.prose [id^=at-]')]
        .find(run => run.textContent.includes(words));
    const at = run.textContent.indexOf(words);
    getSelection().setBaseAndExtent(run.firstChild, at, run.firstChild, at + words.length);
}"""


def download(page, name):
    with page.expect_download() as saved:
        page.get_by_role("link", name=name).click()
    return saved.value.path().read_text(encoding="utf-8-sig")


def test_a_first_visit_offers_an_example_and_fills_the_store(visit, client, catalogue, site, hoax):
    review = {"claimReviewed": hoax.claim, "url": hoax.url, "reviewRating": {"name": "Falso"}}
    site["/data"] = json.dumps(
        {"dataFeedElement": [{"item": [{"@type": "ClaimReview", **review}]}]}
    )
    catalogue({"Data Commons": f"{site.url}/data"})
    page = visit(client, locale="es-MX")
    press(page, "Probar con un ejemplo")
    expect(page.locator(".outcome")).to_have_text("Incierto")
    press(page, "Descargar verificaciones")
    expect(page.locator(".match").first).to_contain_text(hoax.claim)
    expect(page.locator(".outcome")).to_have_text("Probablemente falso")


def test_the_archive_imports_searches_corrects_and_removes(visit, client, desk, hoax):
    table = f"claim;url\n{hoax.claim};{hoax.url}\n{CHAIN};https://lupa.example/luz\n"
    page = visit(client, "/archive")
    file = {"name": "lista.csv", "mimeType": "text/csv", "buffer": table.encode()}
    page.locator("#import [type=file]").set_input_files(file)
    expect(page.locator("#import")).to_contain_text("Fact-checks: 2. Unrated: 2.")
    page.get_by_label("Those that have no rating").select_option("False")
    expect(page.locator("#import")).to_contain_text("Unrated: 0.")
    assert len(desk.store) == 0
    press(page, "Import")
    expect(page.locator("#results .title")).to_have_count(2)

    page.get_by_label("Has this been checked?").press_sequentially("cortan la luz en Torrelumbre")
    expect(page.locator("#results .title").first).to_have_text(CHAIN)
    page.locator("#lookup [name=veracity]").select_option("true")
    expect(page.locator("#results .title")).to_have_count(0)
    page.locator("#lookup [name=veracity]").select_option("false")
    page.get_by_role("link", name=CHAIN).click()
    page.locator("#correction [name=rating]").fill("Misleading")
    press(page, "Save")
    expect(page.locator("article .badge")).to_contain_text("Misleading")
    press(page, "Undo the correction")
    expect(page.locator("article .badge")).to_have_text("False")

    page.goto("/archive")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Remove")
    expect(page.locator("#results")).to_contain_text("Download fact-checks")


def test_things_come_in_and_queue_up_most_urgent_first(visit, client, desk, site, hoax):
    desk.store.add([hoax])
    site["/rss"] = (
        "<rss><channel><item><title>Hay fiestas, según el alcalde</title></item></channel></rss>"
    )
    site["/nota"] = "Un limón en ayunas es el milagro que cura todas las enfermedades."
    page = visit(client)
    for pasted, item in ((f"{hoax.claim}.", 1), (f"{site.url}/nota", 2)):
        page.get_by_label("What do you want to check?").fill(pasted)
        press(page, "Check")
        page.wait_for_url(f"/items/{item}")
        page.goto("/")
    files = page.evaluate_handle(
        """table => {
            const files = new DataTransfer();
            files.items.add(new File([table], "mensajes.csv"));
            return files;
        }""",
        f"Texto\n{CHAIN}\n¡{CHAIN}! Pásalo\n",
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": files})
    expect(page.locator(".job")).to_contain_text("Added: 2")
    page.get_by_role("link", name="Sources").click()
    page.get_by_label("Address of the feed").fill(f"{site.url}/rss")
    press(page, "Follow")
    expect(page.locator("#feeds")).to_contain_text("Articles: 1")

    page.get_by_role("link", name="Queue").click()
    rows = page.locator(".queue li")
    expect(rows).to_contain_text(["known hoax", "Suspect", "2 copies", "No red flags"])
    page.get_by_role("link", name="Suspect").click()
    expect(rows).to_contain_text(["limón"])
    page.get_by_role("link", name="All").click()
    page.get_by_role("searchbox").fill("averia")
    press(page, "Search")
    expect(rows).to_have_count(1)
    page.get_by_role("link", name="2 copies").click()
    expect(rows).to_have_count(2)


def test_an_item_is_read_corrected_rated_exported_and_deleted(
    visit, client, desk, add, story, hoax
):
    desk.store.add([hoax])
    add(**story)
    page = visit(client, "/items/1")
    expect(page.locator(".verdict")).to_contain_text("It rests on the fact-checks cited")
    expect(page.locator(".match")).to_contain_text("Bulo [false]")
    page.get_by_label("Note").fill("A medio escribir")

    editor = page.get_by_role("dialog")
    page.locator(".span", has_text="Ana Ruiz").click()
    for choice in ("Where", "Vague or loaded", "True"):
        editor.get_by_label(choice, exact=True).check()
    press(editor, "Save")
    expect(page.locator(".prose .WHERE.unreliable.is-true")).to_have_text("Ana Ruiz")
    page.evaluate(SELECT, "pueblo")
    press(page, "Add a span")
    editor.get_by_label("How", exact=True).check()
    press(editor, "Save")
    expect(page.locator(".prose .HOW")).to_have_text("pueblo")
    page.locator(".prose .WHAT").click()
    press(editor, "Delete the span")
    expect(page.locator(".prose .WHAT")).to_have_count(0)
    press(page, "Move the parts")
    editor.get_by_label("Conclusion").select_option(index=4)
    press(editor, "Save")
    expect(page.locator(".CONCLUSION .prose")).to_have_text("Los vecinos esperan una respuesta.")
    press(page, "Reject")
    expect(page.locator(".outcome")).to_have_text("Uncertain")
    press(page, "Undo")
    press(page, "Confirm")
    expect(page.locator(".match")).to_contain_text("Confirmed by a person")
    expect(page.get_by_label("Note")).to_have_value("A medio escribir")

    rate(page, "False", "Los análisis son normales.")
    expect(page.locator(".review")).to_contain_text("Los análisis son normales.")
    assert json.loads(download(page, "ClaimReview"))["url"] == "https://faro.example/verifica"
    shared = download(page, "Download report")
    assert "Los análisis son normales." in shared
    assert "<form" not in shared
    page.get_by_role("link", name="The model alone").click()
    expect(page.locator(".prose .span")).to_have_text(["pérdida de memoria", "Ana Ruiz"])

    page.goto("/queue?status=reviewed")
    page.get_by_text("Export", exact=True).click()
    assert ">pueblo</HOW>" in download(page, "FNDeepML")
    assert "Los análisis son normales." in download(page, "CSV")
    page.get_by_role("link", name=story["headline"]).click()
    page.on("dialog", lambda question: question.accept())
    page.get_by_text("More", exact=True).click()
    press(page, "Delete for good")
    expect(page.get_by_text("Welcome to the review desk")).to_be_visible()


def test_spans_are_edited_by_keyboard_alone(visit, client, add, story):
    add(**story)
    page = visit(client, "/items/1")

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#add-span")
    for key in ("Enter", "ArrowDown", "ArrowDown", "Tab", *"ayer", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".prose .WHO")).to_have_text(["ayer", "Ana Ruiz"])
    tab_to(".WHO")
    for key in ("Enter", "Tab", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".prose .WHEN")).to_have_text("ayer")
    expect(page.locator(".prose .WHEN")).to_be_focused()


def back(page):
    page.get_by_role("link", name="Sources").click()
    page.wait_for_url("/sources")
    return page.go_back


def retry(page):
    def refused_and_dismissed():
        press(page, "Save the rating")
        expect(page.locator("#rating .error")).to_contain_text("your change was not saved")
        press(page, "Keep editing")

    return refused_and_dismissed


def another_edit(page):
    def refused_and_redrawn():
        press(page, "Dismiss")
        expect(page.locator(".review")).to_be_visible()

    return refused_and_redrawn


@pytest.mark.parametrize("detour", [retry, back, another_edit])
def test_the_slower_of_two_reviewers_sees_both_ratings_and_chooses(
    visit, client, add, edit, story, detour
):
    item = add(**story)
    page = visit(client, "/items/1")
    page.locator("#rating").get_by_label("True", exact=True).check()
    page.get_by_label("Note").fill("La segunda nota")
    resume = detour(page)
    edit(item, "PUT", "/review", rating="False", note="La primera", url="https://faro.example/a")
    resume()
    press(page, "Save the rating")
    expect(page.locator("#theirs")).to_contain_text(re.compile("False.*La primera.*/a", re.S))
    expect(page.locator("#mine")).to_contain_text(re.compile("True.*La segunda nota", re.S))
    assert client.get("/api/items/1").json()["review"] == item["review"]
    press(page, "Save mine in its place")
    expect(page.locator(".review")).to_contain_text("La segunda nota")
    page.get_by_text("Earlier ratings (1)").click()
    press(page, "Restore")
    expect(page.get_by_label("Note")).to_have_value("La primera")
    assert client.get("/api/items/1").json()["review"] == item["review"]


def test_the_choice_is_asked_again_if_the_rating_changes_again(visit, client, add, edit, story):
    item = add(**story)
    page = visit(client, "/items/1")
    edit(item, "PUT", "/review", rating="False", note="La primera")
    rate(page, "True", "La mía")
    expect(page.locator("#mine")).to_be_visible()
    edit(item, "PUT", "/review", rating="False", note="La tercera")
    press(page, "Save mine in its place")
    expect(page.locator("#theirs")).to_contain_text("La tercera")
    press(page, "Keep it, and discard mine")
    expect(page.get_by_label("Note")).to_have_value("La tercera")
    page.reload()
    expect(page.get_by_label("Note")).to_have_value("La tercera")
    assert client.get("/api/items/1").json()["review"] == item["review"]


def test_the_parts_dialog_keeps_its_choices_on_a_conflict(visit, client, add, edit, story):
    item = add(**story)
    page = visit(client, "/items/1")
    press(page, "Move the parts")
    editor = page.get_by_role("dialog")
    editor.get_by_label("Conclusion").select_option(index=4)
    edit(item, "PUT", "/parts", HEADLINE=0, LEAD=22)
    press(editor, "Save")
    expect(editor.get_by_role("alert")).to_contain_text("your change was not saved")
    press(editor, "Save")
    expect(page.locator(".CONCLUSION .prose")).to_have_text("Los vecinos esperan una respuesta.")
    press(page, "Move the parts")
    expect(editor.get_by_label("Conclusion")).not_to_have_value("")
    expect(editor.get_by_label("Lead")).to_have_value("")


def test_a_span_whose_question_was_edited_follows_its_match(visit, client, desk, add, story, hoax):
    desk.store.add([hoax])
    add(**story)
    page = visit(client, "/items/1")
    page.locator(".prose .WHAT.is-false").click()
    page.get_by_role("dialog").get_by_label("Why", exact=True).check()
    press(page.get_by_role("dialog"), "Save")
    expect(page.locator(".prose .WHY.is-false")).to_be_visible()
    press(page, "Reject")
    expect(page.locator(".prose .WHY.is-unknown")).to_be_visible()


def test_a_rating_says_how_many_copies_it_dismissed(visit, client, add):
    for text in (
        CHAIN,
        f"{CHAIN} ya",
        "Torrelumbre se queda mañana tres días sin luz por una avería",
    ):
        add(text=text)
    page = visit(client, "/items/1")
    expect(page.get_by_label("Dismiss the copies that repeat this claim (open: 2)")).to_be_checked()
    rate(page, "False", "")
    expect(page.locator("#copies")).to_contain_text(re.compile("this text: 1.*still open: 1"))
    rate(page, "True", "")
    expect(page.locator("#copies span")).to_have_text("Copies that are still open: 2.")


def test_links_are_asked_for_at_export(visit, client, add, edit):
    for text in (CHAIN, "La librería de la plaza cerrará en junio.", "Habrá fiestas en el valle."):
        edit(add(text=text), "PUT", "/review", rating="Falso")
    page = visit(client, "/items/1")
    page.get_by_role("link", name="ClaimReview").click()
    page.get_by_label("Link").fill("https://faro.example/1")
    page.get_by_label("Your outlet").fill("El Faro")
    press(page, "Save")
    assert json.loads(download(page, "Download ClaimReview"))["author"]["name"] == "El Faro"

    page.goto("/queue")
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("link", name="ClaimReview").click()
    assert len(json.loads(download(page, "Download only those with a link"))) == 1
    forms = {item: page.locator(f"#link-{item}") for item in (2, 3)}
    for item, form in forms.items():
        form.get_by_label("Link").fill(f"https://faro.example/{item}")
    for form in forms.values():
        press(form, "Save")
        expect(form).to_have_count(0)
    reviews = json.loads(download(page, "Download ClaimReview"))
    assert [review["url"][-2:] for review in reviews] == ["/1", "/2", "/3"]


def test_a_tab_saves_only_under_the_name_that_it_shows(visit, start, desk):
    for name in ("Íñigo Gil", "Luis Paz"):
        Accounts(desk.database).add(name, "una frase larga")
    desk.add(Article(CHAIN))
    page = visit(start(desk, Access("0.0.0.0")))

    def sign_in(name):
        page.request.post("/api/session", data={"name": name, "password": "una frase larga"})

    sign_in("Íñigo Gil")
    page.goto("/items/1")
    sign_in("Luis Paz")
    rate(page, "False", "La nota de Íñigo")
    expect(page.locator("#rating .error")).to_contain_text("Luis Paz has since signed in")
    assert len(desk.store) == 0
    sign_in("Íñigo Gil")
    press(page, "Save the rating")
    expect(page.locator(".review .byline")).to_contain_text("Íñigo Gil")


def test_on_a_phone_markup_stays_text_and_nothing_overflows(visit, client, desk, add, edit, hoax):
    markup = "</script></textarea><img src=x onerror=alert(1)>" + "a" * 80
    desk.store.add([replace(hoax, url="javascript:alert(1)", publisher=markup, title=markup)])
    item = add(headline=f"Alerta en el pueblo {markup}", text=f"{hoax.claim}.")
    edit(item, "PUT", "/review", rating=markup[:90], note=markup)
    edit(item, "PUT", "/review", rating=markup[:80], note=markup)
    client.post("/api/uploads", files={"file": (markup, b"")})
    page = visit(client, viewport={"width": 360, "height": 720})
    for path in (
        "/",
        "/narratives/1",
        "/queue?status=all",
        "/sources",
        "/docs",
        "/claim-review",
        "/items/1",
    ):
        page.goto(path)
        assert page.locator("img, a[href^=javascript]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator(".match")).to_contain_text(markup)


def test_a_shared_desk_asks_who_is_there(visit, start, desk):
    Accounts(desk.database).add("Ana Gil", "una frase larga")
    page = visit(start(desk, Access("0.0.0.0")))
    page.get_by_label("Name").fill("Ana Gil")
    page.get_by_label("Password").fill("otra")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    page.get_by_label("Password").fill("una frase larga")
    press(page, "Sign in")
    expect(page.get_by_role("banner")).to_contain_text("Ana Gil")
    press(page, "Sign out")
    page.wait_for_url("/sign-in")


def test_a_reviewer_picks_a_column_undoes_the_upload_and_corrects_a_picture(visit, client):
    def drop(name, content):
        page.set_input_files("[type=file]", {"name": name, "mimeType": "", "buffer": content})

    page = visit(client, "/queue")
    page.on("dialog", lambda dialog: dialog.accept())
    drop("avisos.csv", f"Canal;Qué dice\nradio;{CHAIN}\n".encode())
    expect(page.get_by_role("cell", name="radio")).to_be_visible()
    press(page, "Qué dice")
    expect(page.locator("#queue")).to_contain_text("Torrelumbre")
    press(page, "Undo")
    expect(page.locator("#queue")).not_to_contain_text("Torrelumbre")
    drop("captura.png", samples.saved(samples.drawn("Cierran el parque")))
    page.get_by_role("link", name="Cierran el parque").click()
    expect(page.get_by_alt_text("The picture as it came")).to_have_js_property("naturalWidth", 720)
    page.get_by_label("Text read from the picture").fill(CHAIN)
    press(page, "Correct the text and check it again")
    expect(page.locator(".prose")).to_have_text(CHAIN)
