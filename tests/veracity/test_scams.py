import pytest

from contrasta import Checker, render
from contrasta.veracity.lookalikes import imitated, links_in
from contrasta.veracity.scams import is_scam

PHISHING = (
    "Caja Encinar: su cuenta ha sido bloqueada. Verifique sus datos hoy en "
    "https://encinar-acceso.example.top/login"
)


def codes(report):
    return [reason.message.code for reason in report.verdict.reasons]


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("link", PHISHING),
        (
            "credentials",
            "Te mandé por error un código por SMS, ¿me lo puedes reenviar? Es urgente.",
        ),
        ("relative", "Mamá, perdí el móvil y este es mi número nuevo. Necesito una transferencia."),
        ("returns", "Invierte 300 euros y gana 4.000 al mes. Beneficios garantizados, sin riesgo."),
        ("payment", "Su paquete está retenido. Pague 2,40 € de tasas para poder recibirlo hoy."),
    ],
)
def test_a_scam_is_likely_fake_and_says_why(quick, kind, text):
    report = Checker(quick=quick).check(text)
    assert (report.verdict.label, report.verdict.basis) == ("likely_fake", "style")
    assert codes(report)[0] == f"scam_{kind}"
    assert report.verdict.reasons[0].passages
    assert "POSSIBLE SCAM" in render(report, "text", "en")


@pytest.mark.parametrize(
    "text",
    [
        f"La policía avisa de una estafa. Si recibes esto, no pinches y bórralo: «{PHISHING}»",
        "Cuidado con los SMS que enlazan a bbva-acceso.example.top: es un fraude, no lo abras.",
        "Tengo el DNI caducado, mañana lo renuevo",
        "Se me venció la tarjeta y el banco todavía no me manda la nueva",
        "Ya te hice la transferencia de la cena, avisame si llegó",
        "Tu código de acceso es 550912. No lo compartas con nadie.",
        "El Ayuntamiento abre una biblioteca en mayo, informa https://eldiariodesantander.com/a/1",
    ],
)
def test_a_warning_or_an_honest_message_is_no_scam(checker, text):
    assert checker.check(text).verdict.label != "likely_fake"


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("https://sede.valdemora.gob.es/acceso", False),
        ("https://sede.gob.es.example.top/acceso", True),
        ("https://sede.valdemora.gob.es/ir?a=https%3A%2F%2Fexample.top", True),
        ("https://sede.valdemora.gob.es o en https://example.top", True),
    ],
)
def test_a_link_to_a_public_body_is_no_bait(checker, address, expected):
    report = checker.check(f"Su cuenta ha sido bloqueada. Verifique sus datos en {address}")
    assert is_scam(report.verdict) == expected


def test_a_scam_laid_out_like_a_debate_is_shown_as_a_scam(checker):
    text = (
        "Aviso: su cuenta ha sido BLOQUEADA y nos lo ocultan, es URGENTE!!!\n"
        "Motivo: hemos detectado un acceso no autorizado a su cuenta\n"
        "Aviso: verifique sus datos en https://bbva-acceso.example.top/login"
    )
    shown = render(checker.check(text), "text", "en")
    assert "POSSIBLE SCAM" in shown
    assert "The opening does not answer" not in shown


@pytest.mark.parametrize("form", ["text", "html", "json"])
@pytest.mark.parametrize("words", ["", "Your account is locked, and you have to verify it at "])
def test_an_imitated_address_is_pointed_out_where_style_is_not_assessed(checker, words, form):
    report = checker.check(f"{words}https://bbva-acceso.example.top/login")
    assert report.verdict.label == "not_assessed"
    assert "leads to example.top" in render(report, form, "en")


def test_an_imitated_address_is_named(checker):
    text = "Tiene un aviso pendiente en su cuenta. Puede verlo en https://{}/avisos"
    report = checker.check(text.format("bbva.es.example.top"))
    reason = report.verdict.reasons[0]
    assert dict(reason.message.values) == {"name": "BBVA", "domain": "example.top"}
    assert reason.passages[0].of(report.text) == "https://bbva.es.example.top/avisos"
    assert "scam_imitation" not in codes(checker.check(text.format("www.bbva.es")))


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("https://www.correos.es/seguimiento", ""),
        ("sede.agenciatributaria.gob.es", ""),
        ("https://clientes.santander.com.mx", ""),
        ("https://booking.example.com/satelite", ""),
        ("correos-envio.example.top", "Correos"),
        ("https://correos.top/x", "Correos"),
        ("https://c0rre0s.es", "Correos"),
        ("https://bancolonbia.com", "Bancolombia"),
        ("https://bаnorte.com", "Banorte"),
        ("https://xn--bnorte-3nf.com", "Banorte"),
        ("https://www.bbva.es@bbvaclientes.example.com", "BBVA"),
        ("tramites.gob.mx.example.com", ".gob"),
    ],
)
def test_whose_name_an_address_borrows(address, name):
    (link,) = links_in(f"Entra en {address}, por favor.")
    assert imitated(link.host, link.domain) == name


def test_a_missing_space_and_an_email_address_are_no_links():
    assert not list(
        links_in("Fui a Correos.Es tarde. Escribe a ana@correos-x.example.com o no.vayas")
    )
