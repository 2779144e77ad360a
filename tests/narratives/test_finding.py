"""Narratives of invented messages, with the shipped models."""

import io
import json
import random

import openpyxl
import pytest
from lxml import html

from contrasta import Article, find_narratives, read
from contrasta.cli.main import main
from contrasta.document import FactCheck, Ruling
from contrasta.evidence import Store
from contrasta.narratives.narrative import Trend, span_of, trend_of
from contrasta.writers.narratives import write

WATER = "El agua del grifo de Valdemora está contaminada con plomo."
TOLL = "El Ayuntamiento cobrará un peaje de 5 euros por cruzar el puente de Torrealba."
SCHOOLS = "Los colegios de Villasoto cerrarán todo el mes de mayo por una plaga."
FOOTER = (
    "📢 Únete a Pueblo Informado en Telegram para recibir cada día las noticias que otros callan. "
    "Comparte este mensaje con todos tus contactos: https://t.me/puebloinformado"
)


def groups(texts):
    return sorted(
        sorted(m.text for m in found.members) for found in find_narratives(texts).narratives
    )


def test_greetings_and_pleas_do_not_split_a_claim_or_enter_it():
    frames = (
        "Buenos días a todos, espero que estéis bien. {}",
        "Hola familia!! {} Pasadlo a todos vuestros grupos 🙏",
        "ATENCIÓN {}",
        "Me lo acaba de mandar mi hermana: {} Un abrazo",
        f"{{}}\n\n{FOOTER}",
    )
    (found,) = find_narratives(frame.format(WATER) for frame in frames).narratives
    assert (found.claim, found.ids) == (WATER, ["1", "2", "3", "4", "5"])


@pytest.mark.parametrize(
    "denial",
    [
        "El Ayuntamiento desmiente que vaya a cobrar 5 euros por cruzar el puente de Torrealba",
        "lo de que cobrarán 5 euros de peaje por cruzar el puente de Torrealba es fake",
    ],
)
def test_a_denial_is_not_the_claim_although_it_has_the_most_typical_words(denial):
    tips = [
        "En Torrealba van a cobrar 5 euros por pasar el puente",
        "El Ayuntamiento pondrá un peaje para cruzar el puente de Torrealba",
    ]
    (found,) = find_narratives([denial, *tips]).narratives
    assert found.claim in tips


def test_a_footer_does_not_join_claims():
    assert len(groups(f"{claim}\n\n{FOOTER}" for claim in (WATER, TOLL, SCHOOLS))) == 3


def test_a_shared_name_does_not_join_two_claims():
    texts = ["Netflix subirá sus tarifas en enero", "Netflix graba a sus clientes con la cámara"]
    assert len(groups(texts)) == 2
    assert len(groups([WATER, "El alcalde de Valdemora se ha comprado un chalet."])) == 2


def test_opposite_claims_are_apart_and_a_denial_stays_with_its_claim():
    up, down = (f"El paro {verb} en Valdemora durante marzo." for verb in ("subió", "bajó"))
    texts = [up, f"Hola, {up}", f"{up} Pásalo.", f"Es falso que {up.lower()}"]
    assert groups([*texts, down]) == sorted([sorted(texts), [down]])


def test_a_hoax_its_questions_and_its_debunks_are_one_narrative_counted_apart():
    texts = {
        TOLL: "asserts",
        "Van a cobrar 5 euros de peaje por cruzar el puente de Torrealba, qué vergüenza": "asserts",
        "¿Es verdad que cobrarán un peaje de 5 euros en el puente de Torrealba?": "asks",
        f"«{TOLL}» Es falso, ya lo han desmentido.": "rebuts",
        "No, el Ayuntamiento no cobrará un peaje por cruzar el puente de Torrealba": "rebuts",
    }
    (found,) = find_narratives(list(texts)).narratives
    assert {member.text: member.side for member in found.members} == texts
    assert found.claim == TOLL


def test_debunks_alone_are_named_after_their_hoax():
    (found,) = find_narratives(["No, el puente de Torrealba no se ha hundido"]).narratives
    assert found.claim == "El puente de Torrealba se ha hundido"
    assert found.sides["rebuts"] == 1


def test_small_talk_is_no_narrative():
    digest = find_narratives(
        ["Buenas tardes", "muchas gracias!!", "👍", "¿Es cierto?"] * 5 + [WATER]
    )
    assert [found.claim for found in digest.narratives] == [WATER]
    assert (len(digest.without_claim), digest.messages) == (20, 21)


def test_what_cannot_be_read_is_accounted_for(tmp_path):
    missing = tmp_path / "avisos.csv"
    digest = find_narratives([WATER, None, *read(missing)])
    assert [failure.id for failure in digest.failures] == ["2", str(missing)]
    assert digest.messages == 1


def test_a_bare_link_joins_the_claim_that_came_with_it():
    link = "https://diario.example/agua-con-plomo"
    texts = [f"{WATER} {link}", f"¿Es verdad? {link}?utm_source=chat"]
    assert groups([*texts, f"{link}-2"]) == [sorted(texts), [f"{link}-2"]]


def test_the_order_of_the_messages_changes_nothing():
    frames = (
        "{}",
        "Hola. {}",
        "{} Es mentira.",
        "Dicen en el mercado que {}",
        "{} Lo vi ayer allí.",
    )
    texts = [frame.format(claim) for claim in (WATER, TOLL, SCHOOLS) for frame in frames]
    outcomes = set()
    for seed in range(4):
        random.Random(seed).shuffle(texts)
        found = find_narratives(Article(text, id=text) for text in texts).narratives
        outcomes.add(tuple((one.claim, frozenset(one.members)) for one in found))
    assert [len(outcome) for outcome in outcomes] == [3]


@pytest.mark.parametrize(
    ("counts", "trend"),
    [
        ((0, 0, 2, 5), Trend.NEW),
        ((1, 1, 2, 5), Trend.RISING),
        ((9, 9, 2, 5), Trend.FALLING),
        ((5, 0, 0, 0), Trend.FALLING),
        ((1, 0, 1, 1), Trend.STEADY),
        ((50, 50, 55, 55), Trend.STEADY),
    ],
)
def test_trend(counts, trend):
    days = span_of(["2026-03-02", "", "2026-02-27"])
    assert trend_of({day: n for day, n in zip(days, counts, strict=True) if n}, days) is trend


def test_a_mistyped_year_leaves_the_chart_alone():
    days = ("2026-03-01", "2026-03-02", "2926-03-02")
    assert find_narratives(Article(WATER, date=day) for day in days).days == list(days[:2])


def test_a_workbook_takes_a_file_name_that_is_not_utf_8():
    write(find_narratives([Article(WATER, id="a\udcf1o.txt")]), file := io.BytesIO(), "xlsx")
    assert openpyxl.load_workbook(file).worksheets[1]["C2"].value == "a?o.txt"


@pytest.fixture
def command(tmp_path):
    rows = [(WATER, "02/03/2026")] * 2 + [(f"Hola. {WATER}", "04/03/2026"), ("Gracias", "")]
    rows += [(f"=1+1 <b>{TOLL}", "ayer")] * 2
    lines = [f"m{at},{day},{text}" for at, (text, day) in enumerate(rows)]
    (tmp_path / "in.csv").write_text("\n".join(["id,fecha,texto", *lines]), encoding="utf-8")
    check = FactCheck(WATER, "https://verifica.example/agua", "Verifica", "Falso", Ruling.FALSE)
    Store(tmp_path / "facts.db").add([check])
    common = ["narratives", "--db", str(tmp_path / "facts.db"), str(tmp_path / "in.csv")]
    return lambda *arguments: main([*common, *map(str, arguments)])


def test_json_holds_the_contract(command, capsys):
    assert command("--format", "json") == 0
    printed = json.loads(capsys.readouterr().out)
    water, toll = printed["narratives"]
    assert (water["claim"], water["ids"]) == (WATER, ["m0", "m1", "m2"])
    assert water["by_day"] == {"2026-03-02": 2, "2026-03-04": 1}
    assert [check["url"] for check in water["fact_checks"]] == ["https://verifica.example/agua"]
    assert (toll["by_day"], toll["fact_checks"], printed["without_claim"]) == ({}, [], ["m3"])


def test_text_names_the_claim_and_what_is_unchecked(command, capsys):
    assert command("--lang", "en") == 0
    printed = capsys.readouterr().out
    assert f" 1. {WATER}\n    3 messages: 3 assert it\n    2026-03-02 █·▄ 2026-03-04" in printed
    assert printed.index("verifica.example") < printed.index("Not yet checked")


def test_the_weekly_report_is_one_page_or_a_workbook_and_text_stays_text(command, tmp_path):
    assert command("-o", tmp_path / "week.html") == command("-o", tmp_path / "week.xlsx") == 0
    page = html.parse(tmp_path / "week.html")
    assert page.xpath("//article//h2/text()")[0] == WATER
    assert len(page.xpath("(//article)[1]//rect")) == 3
    assert not page.xpath("//b | //script | //link | //img")
    narratives, messages = openpyxl.load_workbook(tmp_path / "week.xlsx")
    assert next(narratives.iter_rows(2, values_only=True))[:4] == (1, WATER, 3, 3)
    assert (messages.max_row, messages["B5"].data_type) == (7, "s")


def test_bad_inputs_and_outputs_lose_nothing(command, tmp_path, capsys):
    before = (tmp_path / "in.csv").read_bytes()
    assert command("--format", "json", "-o", tmp_path / "in.csv") == 1
    assert command("-o", tmp_path / "out.csv") == 1
    assert (tmp_path / "in.csv").read_bytes() == before
    assert main(["narratives", str(tmp_path / "gone.csv"), "-o", str(tmp_path / "out.html")]) == 1
    assert not list(tmp_path.glob("out.*"))
    assert command(tmp_path / "gone.csv") == 1
    printed = capsys.readouterr()
    assert "gone.csv" in printed.err
    assert WATER in printed.out
