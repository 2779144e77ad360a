import re
from html import unescape

import pytest

CHAIN = (
    "Mañana cortan la luz en todo Torrelumbre durante tres días, lo ha dicho un amigo que "
    "trabaja en la compañía. Pásalo"
)


@pytest.fixture
def listed(client):
    return lambda **search: client.get("/api/items", params=search).raise_for_status().json()


@pytest.fixture
def ids(listed):
    return lambda **search: [row["id"] for row in listed(**search)["items"]]


@pytest.fixture
def five(desk, add, hoax):
    desk.store.add([hoax])
    add(text="El pleno aprobó el presupuesto del año que viene, según la concejala.")
    add(text=f"En la plaza se enteran según llegan y hay miedo. Atención. {hoax.claim}.")
    add(text="This text is in English, and so it is not assessed at all.")
    add(text="Un limón en ayunas es el milagro que cura todas las enfermedades.")
    add(text="La librería de la plaza cerrará en junio por la jubilación de su dueño.")


def test_known_hoaxes_come_first_and_then_likely_fakes(five, listed):
    rows = listed()["items"]
    assert [(row["id"], row["kind"]) for row in rows] == [
        (2, "hoax"),
        (4, "likely_fake"),
        (5, "uncertain"),
        (1, "no_red_flags"),
        (3, "not_assessed"),
    ]


def test_each_rated_copy_is_listed_under_its_own_rating(client, add, edit, listed):
    edit(add(text=CHAIN), "PUT", "/review", rating="Falso")
    edit(add(text=f"{CHAIN}!"), "PUT", "/review", rating="Verdadero")
    rows = listed(status="reviewed")["items"]
    assert sorted((row["id"], row["group"], row["ruling"]) for row in rows) == [
        (1, 1, "false"),
        (2, 1, "true"),
    ]
    page = client.get("/queue?status=reviewed").text
    assert '<span class="badge ruling-true">True</span>' in page
    assert "badge hoax" not in page


def test_paging_and_filters(five, listed, ids, edit):
    assert [ids(size=2, page=page) for page in (1, 2, 3, 4)] == [[2, 4], [5, 1], [3], []]
    assert (ids(kind="likely_fake"), listed(kind="likely_fake")["total"]) == ([4], 1)
    edit({"id": 4, "revision": 1}, "PUT", "/status", status="dismissed")
    assert (ids(), ids(status="dismissed")) == ([2, 5, 1, 3], [4])
    assert listed(status="all")["total"] == 5


def test_search_ignores_accents_capitals_and_operators(five, ids):
    assert ids(q="LIBRERIA jubil") == [5]
    assert ids(q="plaza") == [2, 5]
    assert ids(q='"limón" (ayunas*) ^') == [4]
    assert ids(q="limón OR librería") == []
    assert ids(q="'; --") == [2, 4, 5, 1, 3]


def test_search_finds_figures_plurals_notes_and_ratings(add, edit, ids, listed):
    add(text="Regalan 5.000 euros por cada vacuna y la luz del mes.")
    add(text="Hay 5000 limones y tres luces en el almacén.")
    third = add(text="Un limón vale 50.000 euros, o 5 según otros.")
    for typed, found in {
        "5000": [1, 2],
        "5.000": [1, 2],
        "vacunas": [1],
        "limones": [2, 3],
        "limon": [2, 3],
        "luz": [1, 2],
        "luces euros": [1],
    }.items():
        assert sorted(ids(q=typed)) == found, typed
    edit(third, "PUT", "/review", rating="misleading", note="Hablé con la frutera")
    for typed in ("frutera", "engañoso limón", "Misleading"):
        assert ids(q=typed, status="all") == [3]
        assert (ids(q=typed), listed(q=typed)["elsewhere"]) == ([], {"reviewed": 1})
    edit(third, "DELETE", "/review")
    assert (ids(q="frutera", status="all"), ids(q="vale")) == ([], [3])


def test_the_five_ratings_are_stored_as_codes(client, desk, add, edit, listed):
    for rating in ("Falta contexto", "missing context", "missing_context", "Bulo"):
        edit(add(text=CHAIN), "PUT", "/review", rating=rating)
    with desk.database.reading() as db:
        stored = [rating for (rating,) in db.execute("SELECT rating FROM desk_reviews")]
    assert stored == [*["missing_context"] * 3, "Bulo"]
    for language, name in (("es", "Falta contexto"), ("en", "Missing context")):
        rows = listed(status="reviewed", language=language)["items"]
        assert {(r["rating"], r["rating_code"]) for r in rows} == {
            (name, stored[0]),
            ("Bulo", None),
        }
        assert f'ruling-mixed">{name}<' in client.get(f"/items/1?language={language}").text


def test_next_goes_on_from_where_an_item_stood(five, client, edit):
    def link(address):
        return unescape(re.search(r'id="next-item" href="([^"]+)', client.get(address).text)[1])

    def target(address):
        return client.get(address).headers["Location"]

    after_the_hoax = link("/items/2?size=2")
    (match,) = client.get("/api/items/2").json()["report"]["matches"]
    edit({"id": 2, "revision": 1}, "PUT", f"/matches/{match['key']}", decision="rejected")
    assert target(after_the_hoax) == "/items/4?size=2"
    assert target(link("/items/5?size=2")) == "/items/2?page=2&size=2"
    assert target(link("/items/2?q=plaza")) == "/queue?q=plaza"
    assert target("/queue?size=2&page=4") == "/queue?page=3&size=2"


def test_near_copies_share_a_row_with_a_count(add, listed, ids):
    first = add(text=CHAIN)
    add(text=f"🚨 URGENTE {CHAIN.upper()} a todos https://x.example/abc")
    add(text=CHAIN.replace("días", "dias").replace("amigo", "primo"))
    add(text="La librería de la plaza cerrará en junio por la jubilación de su dueño.")
    assert [row["copies"] for row in listed()["items"]] == [1, 3]
    assert sorted(ids(group=first["group"])) == [1, 2, 3]
    assert ids(q="primo") == [3]


@pytest.mark.parametrize(
    "denial",
    [
        CHAIN.replace("cortan", "no cortan"),
        f"No, {CHAIN}",
        f"FALSO: {CHAIN}",
        f"{CHAIN}. Es un bulo",
    ],
)
def test_a_denial_is_no_copy_of_the_message(add, denial):
    insisting = f"No es un bulo. {CHAIN}, no lo borres"
    assert [add(text=text)["group"] for text in (CHAIN, denial, insisting, denial)] == [1, 2, 1, 2]


def test_a_group_ranks_by_its_most_urgent_copy(add, ids):
    add(text=f"{CHAIN} por milagro")
    add(text=CHAIN)
    add(text="La librería de la plaza cerrará en junio por la jubilación de su dueño.")
    assert ids() == [1, 3]


def test_a_group_outlives_its_first_item(add, edit):
    first, second = add(text=CHAIN), add(text=f"{CHAIN} ya")
    edit(first, "DELETE", "")
    assert add(text=f"Ojo: {CHAIN}")["group"] == second["group"]


def test_every_item_is_matched_again_when_fact_checks_arrive(
    desk, client, add, edit, story, hoax, eventually
):
    closed, item = add(**story), add(**story)
    edit(closed, "PUT", "/status", status="dismissed")
    edit(item, "PUT", "/spans", start=0, end=6, label="HOW")
    desk.store.add([hoax])
    for status in ("open", "dismissed"):
        eventually(lambda s=status: client.get(f"/api/items?status={s}").json()["kinds"]["hoax"])
    fresh = client.get("/api/items/2").json()
    assert fresh["report"]["verdict"]["label"] == "likely_fake"
    assert (fresh["revision"], fresh["corrections"]) == (item["revision"], item["corrections"])
