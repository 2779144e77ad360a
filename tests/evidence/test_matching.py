"""What a text does with a stored claim. People, places and outlets are invented."""

from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta.document import Article, Document, FactCheck, Ruling
from contrasta.evidence import Store, open_matcher
from contrasta.evidence.search import search
from contrasta.text.sentences import split_sentences
from contrasta.writers import render

STATUE = "La alcaldesa de Villaseca, Marta Quiroga, gastó 3 millones de euros en una estatua"
DIESEL = "El Gobierno va a prohibir los coches diésel a partir de enero"
LEMON = "Beber agua caliente con limón cura el cáncer"
ACTOR = "Muere el actor Julián Berrocal en Madrid"
PENSIONS = "El Gobierno no pagará las pensiones de diciembre"
SHARK = "Un vídeo muestra un tiburón nadando por las calles de Puerto Lindo"
BRIDGE = "No, el puente de Valdemora no se ha hundido por las lluvias: es un montaje"
CHIPS = "Las vacunas llevan microchips"
AID = "Los inmigrantes reciben una ayuda de 1.500 euros al mes nada más llegar a España"
CHAIN = (
    "Atención: mañana cortarán el agua en toda la comarca de Torrealta porque han encontrado "
    "arsénico en el embalse. Me lo ha dicho una prima que trabaja en el laboratorio provincial. "
    "Llenad garrafas y bañeras esta noche y avisad a los mayores del barrio."
)
PILLS = "El Gobierno prohíbe vender paracetamol fuera de farmacias desde marzo"
SUIT = "Ramiro Quintela demanda a Lucía Bermejo por calumnias"
YACHT = "La gobernadora Inés Carrizo compró un yate con dinero público"
BALCONY = "El Ayuntamiento de Valdemora multará con 500 euros a quien tienda la ropa en el balcón"
WAGE = "El salario mínimo subirá a 900 soles en abril"
WARNING = "No, no hay ningún aviso de la Policía sobre secuestros en furgonetas blancas"
FILLER = (
    "La feria del libro abrió el viernes con ochenta casetas en el paseo central. "
    "Los libreros esperan vender más que el año pasado gracias al buen tiempo. "
    "El programa incluye talleres, lecturas y firmas de autores de la provincia.\n"
)

REPEATS = [
    ("Ninguna vacuna protege a los ancianos", "Las vacunas no protegen a los ancianos."),
    (PENSIONS, "El Gobierno no pagará ninguna pensión en diciembre."),
    ("Si alquilas tu piso pierdes la pensión", "Si alquilas tu piso pierdes la pensión."),
    (PILLS, "Che, ¿viste? El Gobierno prohibió la venta de paracetamol fuera de las farmacias."),
    (SUIT, "Lucía Bermejo fue demandada por Ramiro Quintela por calumnias."),
    (YACHT, "La corrupta gobernadora Inés Carrizo acaba de comprar un yate con dinero público."),
    (LEMON, "Sí, beber agua caliente con limón cura el cáncer."),
    (LEMON, "Decían que era un bulo, pero beber agua caliente con limón cura el cáncer."),
    (AID, AID.replace("1.500", "casi 1.500")),
    (WARNING, "Hay un aviso de la Policía sobre secuestros en furgonetas blancas."),
    (STATUE, f"{STATUE}."),
    (
        STATUE,
        "Marta Quiroga, alcaldesa de Villaseca, se gasta tres millones de euros en una estatua.",
    ),
    (
        STATUE,
        "La alcaldesa de Villaseca gastó 3.000.000 de euros en una estatua y nadie dice nada.",
    ),
    (STATUE, "la alcaldesa de villaseca marta quiroga gasto 3 millones de euros en una estatua"),
    (
        STATUE,
        "Marta Quiroga es alcaldesa de Villaseca. Gastó 3 millones de euros en una estatua.",
    ),
    (DIESEL, "el gobierno va a prohibir los coches diesel a partir de enero"),
    (DIESEL, "URGENTE: EL GOBIERNO PROHIBIRÁ LOS COCHES DIÉSEL A PARTIR DE ENERO. COMPARTE."),
    (
        DIESEL,
        "Ya es oficial: desde enero, los vehículos diésel quedarán prohibidos por el Gobierno.",
    ),
    (DIESEL, "No es broma, el Gobierno va a prohibir los coches diésel a partir de enero."),
    (DIESEL, "El Gobierno prohibirá los coches diésel en enero y no habrá ayudas para nadie."),
    ("El gobierno va a prohibir los coches diesel a partir de enero", f"{DIESEL}."),
    (LEMON, "Tomar agua caliente con limón cada mañana cura el cáncer, compártelo."),
    (LEMON, "Los médicos no quieren que sepas que beber agua caliente con limón cura el cáncer."),
    (LEMON, "¿Sabías que beber agua caliente con limón cura el cáncer?"),
    (
        LEMON,
        "Los expertos aseguran que el agua caliente con limón cura el cáncer sin quimioterapia.",
    ),
    (LEMON, "Como bien dice mi abuela, «beber agua caliente con limón cura el cáncer»."),
    (ACTOR, "Ha fallecido en Madrid el actor Julián Berrocal, descanse en paz."),
    (PENSIONS, "Me confirman que el Gobierno no va a pagar las pensiones de diciembre."),
    (SHARK, "Mirad este vídeo: un tiburón nadando por las calles de Puerto Lindo."),
    (BRIDGE, "El puente de Valdemora se ha hundido por las lluvias, no salgáis de casa."),
    ("Es falso que el ajo crudo elimine los virus", "El ajo crudo elimina los virus en un día."),
    ("El bulo de que el ajo crudo elimina los virus", "El ajo crudo elimina los virus."),
    (
        "La pandemia fue un montaje de las farmacéuticas",
        "La pandemia es un montaje de las farmacéuticas.",
    ),
    (CHIPS, "Despertad de una vez: las vacunas llevan microchips para controlarnos."),
    (CHIPS, "Las vacunas contienen microchips, y lo saben."),
    (AID, "Cada inmigrante cobra una ayuda de 1500 euros al mes nada más llegar a España."),
    (
        CHAIN,
        "Mañana cortan el agua en la comarca de Torrealta: han encontrado arsénico en el embalse.",
    ),
]
ABOUT = [
    (
        "Olmo ha dicho que no votará la reforma del puerto",
        "Olmo no ha dicho que no votará la reforma del puerto.",
    ),
    (WARNING, "No hay ningún aviso de la Policía sobre secuestros en furgonetas blancas."),
    (LEMON, f"{LEMON}? Pregunto en serio."),
    (LEMON, "Verificamos si beber agua caliente con limón cura el cáncer."),
    (LEMON, "Durante años se pensó que beber agua caliente con limón cura el cáncer."),
    (LEMON, "Dicen que beber agua caliente con limón cura el cáncer, pero solo hidrata."),
    (DIESEL, f"{DIESEL}. Es puro cuento."),
    (
        DIESEL,
        "La ministra explicó esta mañana en el Congreso que el Gobierno no\n"
        "va a prohibir los coches diésel a partir de enero, y pidió a los\nconductores calma.",
    ),
    (LEMON, f"{LEMON}. ¡Mentira! Lo hemos comprobado."),
    (LEMON, f"«{LEMON}», reza el folleto."),
    (LEMON, "Un mensaje afirma que «beber agua caliente con limón cura el cáncer». Es falso."),
    (
        LEMON,
        "«Beber agua caliente con limón cura el cáncer», dice el audio. La ciencia lo niega.",
    ),
    (LEMON, "Circula por WhatsApp que beber agua caliente con limón cura el cáncer."),
    (LEMON, "Beber agua caliente con limón no cura el cáncer."),
    (LEMON, "Ni el agua caliente con limón cura el cáncer ni el ajo la gripe."),
    (LEMON, "No hay pruebas de que beber agua caliente con limón cure el cáncer."),
    (LEMON, "¿Beber agua caliente con limón cura el cáncer? Preguntamos a tres oncólogas."),
    (LEMON, f"{LEMON}, leímos ayer.\n{FILLER * 3}Sin embargo, esa afirmación es falsa."),
    (LEMON, f"El limón no cura el cáncer\n{FILLER * 3}{LEMON}, se lee en el folleto."),
    (DIESEL, "El Gobierno no va a prohibir los coches diésel a partir de enero."),
    (DIESEL, "El Gobierno niega que vaya a prohibir los coches diésel a partir de enero."),
    (
        DIESEL,
        "El diputado Lucas Ferrán afirmó que el Gobierno prohibirá los coches diésel en enero.",
    ),
    (DIESEL, f"«{DIESEL}», aseguró el diputado en el pleno."),
    (
        STATUE,
        "Marta Quiroga, alcaldesa de Villaseca, nunca gastó 3 millones de euros en una estatua.",
    ),
    (PENSIONS, "El Gobierno pagará las pensiones de diciembre como siempre."),
    (PENSIONS, "Es mentira que el Gobierno no vaya a pagar las pensiones de diciembre."),
    (BRIDGE, BRIDGE),
    (BRIDGE, "El puente de Valdemora no se ha hundido por las lluvias y sigue abierto."),
    (CHIPS, "Las vacunas no llevan microchips."),
    (CHIPS, "Ninguna vacuna lleva microchips."),
]
ABRIDGED = [
    (BALCONY, "Multarán con 500 euros por tender la ropa en el balcón en Valdemora"),
    (BALCONY, "ojo que en valdemora te multan por tender la ropa en el balcon"),
    (STATUE, "Marta Quiroga se gastó 3 millones en una estatua"),
    (DIESEL, "Van a prohibir los diésel en enero"),
    (YACHT, "Carrizo se compró un yate con nuestros impuestos"),
    (AID, "A los inmigrantes les dan 1.500 euros al mes"),
    (ACTOR, "Ha muerto Julián Berrocal"),
    (SHARK, "Hay un tiburón por las calles de Puerto Lindo"),
    (PILLS, "Prohíben vender paracetamol fuera de las farmacias"),
    (CHAIN, "Hay arsénico en el embalse de Torrealta y mañana cortan el agua"),
]
SAME_NAMES = [
    (STATUE, "Marta Quiroga, alcaldesa de Villaseca, recibió ayer al equipo juvenil de remo."),
    (STATUE, "Qué vergüenza lo de Marta Quiroga. Villaseca sin autobuses, y ella de viaje."),
    (SUIT, "Ramiro Quintela y Lucía Bermejo debaten esta noche. No os lo perdáis, va a arder."),
    (SUIT, "Lucía Bermejo le saca seis puntos a Ramiro Quintela en la última encuesta."),
    (YACHT, "La gobernadora Inés Carrizo miente y roba. Que se vaya ya, el pueblo está harto."),
    (BALCONY, "El Ayuntamiento de Valdemora abre la piscina el lunes, con abonos a 50 euros."),
    (BRIDGE, "Esta noche hay fuegos artificiales desde el puente de Valdemora."),
    (SHARK, "Un vídeo muestra el desfile de carnaval por las calles de Puerto Lindo."),
    (ACTOR, "El actor Julián Berrocal, abucheado en Madrid por sus palabras sobre los toros."),
    (CHAIN, "Atención: mañana hay huelga de médicos en toda la comarca de Torrealta. Avisad."),
]
ANOTHER_CLAIM = [
    (PILLS, PILLS.replace("fuera de", "en")),
    (PILLS, PILLS.replace("desde", "hasta")),
    (SUIT, SUIT.replace("demanda a", "fue demandado por")),
    (SUIT, SUIT.replace("demanda a", "amenaza con demandar a")),
    (SUIT, SUIT.replace("demanda a", "retira la demanda a")),
    (YACHT, YACHT.replace("La", "El rival de la")),
    (YACHT, YACHT.replace("compró", "denunció que su antecesor compró")),
    (YACHT, YACHT.replace("público", "propio")),
    (WAGE, WAGE.replace("a 900", "900")),
    (ACTOR, "Muere el actor Nicanor Ibáñez en Madrid. Julián Berrocal lo despide."),
    (
        "Un policía agredió a un manifestante en Puerto Lindo",
        "Un manifestante agredió a un policía en Puerto Lindo.",
    ),
    (
        "Norlandia tiene más homicidios que Surlandia",
        "Norlandia tiene menos homicidios que Surlandia.",
    ),
    ("Olmo votó en contra de la reforma del puerto", "Olmo votó a favor de la reforma del puerto."),
    ("Mario Olmo cierra el puerto pesquero", "María Olmo cierra el puerto pesquero."),
    ("Podemos Más cierra el puerto pesquero", "Avanza Más cierra el puerto pesquero."),
    ("El 5G causa coronavirus", "El coronavirus causa retrasos en el 5G."),
    ("Las mascarillas provocan hipoxia", "Las mascarillas provocan acné. La altura, hipoxia."),
    ("No, no es de Julián Berrocal", "Ayer habló en la radio Julián Berrocal."),
    (STATUE, STATUE.replace("3 millones", "5 millones")),
    (STATUE, STATUE.replace("3 millones de", "300")),
    (STATUE, STATUE.replace("Marta Quiroga", "Elena Sarmiento")),
    (STATUE, STATUE.replace("Quiroga", "Sarmiento")),
    (STATUE, STATUE.replace("Marta", "Elena")),
    (STATUE, STATUE.replace("Villaseca", "Torrealta")),
    (STATUE, STATUE.replace("Villaseca", "Villaverde")),
    (STATUE, STATUE.replace("Villaseca", "San Pedro del Monte")),
    (STATUE, STATUE.replace("Villaseca", "Torrealta").lower()),
    (STATUE, STATUE.replace("Villaseca", "Villaverde").upper()),
    (STATUE, STATUE.replace("una estatua", "un hospital")),
    (STATUE, "En Torrealta, la alcaldesa Marta Quiroga gastó 3 millones de euros en una estatua."),
    (
        STATUE,
        "Una estatua de 7 millones de euros: eso gastó Marta Quiroga, alcaldesa de Villaseca.",
    ),
    (DIESEL, "El Gobierno va a subvencionar los coches diésel a partir de enero."),
    (DIESEL, "El Gobierno va a prohibir los coches eléctricos a partir de enero."),
    (DIESEL, "El Gobierno va a prohibir los coches diésel a partir de marzo."),
    (DIESEL, "Los coches diésel podrán circular a partir de enero, según el Gobierno."),
    (DIESEL, "La oposición pide al Gobierno prohibir los coches diésel a partir de enero."),
    (LEMON, "Beber agua caliente con limón alivia la garganta."),
    (ACTOR, "El actor Julián Berrocal estrena obra en Madrid."),
    (ACTOR, "Muere el actor Julio Berrocal en Madrid."),
    (ACTOR, "Muere la madre del actor Julián Berrocal en Madrid."),
    (SHARK, "Un tiburón fue visto nadando cerca de las calles de Puerto Lindo."),
    (BRIDGE, "El puente de Torrealta se ha hundido por las lluvias."),
    (AID, AID.replace("1.500", "150")),
    (AID, AID.replace("España", "Francia")),
    (CHAIN, CHAIN.replace("Torrealta", "Villaseca")),
    ("Norlandia invade Surlandia", "Surlandia invade Norlandia, según la radio estatal."),
    ("Lucas Ferrán fue detenido por fraude", "Pablo Ferrán fue detenido por fraude."),
    ("Ferrán subirá el IVA del pan al 21%", "Quiroga subirá el IVA del pan al 21%."),
    ("El paro subió un 4,5% en Torrealta", "El paro bajó un 4,5% en Torrealta."),
    ("El paro subió un 4,5% en Torrealta", "El paro subió un 45% en Torrealta."),
]


def relations(report):
    return [match.relation for match in report.matches]


@pytest.fixture
def relation(tmp_path):
    """What a text does with one stored claim, or None if that is not even shown."""
    stores = count()

    def of(claim, text):
        store = Store(tmp_path / f"{next(stores)}.db")
        store.add([FactCheck(claim, "u", rating="Falso", veracity=Ruling.FALSE)])
        (document,) = open_matcher(store.path)([Document(Article(text), text)])
        return next(iter(relations(document)), None)

    return of


# The models are learned, so each list is held to a share and no one sentence is promised.
@pytest.mark.parametrize(
    ("pairs", "right", "least"),
    [
        (REPEATS, ["repeats"], 0.8),
        (ABRIDGED, ["repeats", "about", "related"], 1),
        (ABRIDGED, ["repeats"], 0.5),
        (ABOUT, ["about"], 0.75),
        (SAME_NAMES, ["related", None], 0.8),
        (ANOTHER_CLAIM, ["about", "related", None], 0.82),
    ],
    ids=["made", "abridged is shown", "abridged", "reported or denied", "only named", "changed"],
)
def test_a_claim_that_is(relation, pairs, right, least):
    wrong = [pair for pair in pairs if relation(*pair) not in right]
    assert len(pairs) - len(wrong) >= least * len(pairs), wrong


@pytest.mark.parametrize(
    "text",
    [
        "Las 𝐯𝐚𝐜𝐮𝐧𝐚𝐬 𝘭𝘭𝘦𝘷𝘢𝘯 𝐦𝐢𝐜𝐫𝐨𝐜𝐡𝐢𝐩𝐬",
        "Las va\u200bcu\u200dnas llevan micro\u2060chips",
        "Las vаcunаs llеvаn miсrосhiрs",
        "Las v4cun4s ll3van m1cr0ch1ps",
        "Las&nbsp;vacunas llevan &quot;microchips&quot;",
        "Â¡Las vacunas llevan microchips, mamÃ¡!",
    ],
)
def test_a_disguise_hides_nothing_and_moves_no_offset(add, check, text):
    add(CHIPS)
    report = check(f"Buenos días 😀 a todos.\n{text}")
    assert [(m.relation, m.of(report.text)) for m in report.matches] == [("repeats", text)]


@pytest.mark.parametrize(
    "text",
    [
        "The government is going to ban diesel cars from January, please share this",
        "El govern espanyol prohibirà els cotxes dièsel a partir de gener, passa-ho",
        "O governo vai proibir os carros a diesel a partir de janeiro",
    ],
)
def test_a_claim_is_the_same_in_another_language(add, check, relation, text):
    add(DIESEL)
    report = check(text)
    assert (relations(report), report.verdict.label) == (["repeats"], "likely_fake")
    assert relation(text, DIESEL) in ("repeats", "related")


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        (
            "La Universidad de Torrealta cierra mañana por el coronavirus",
            "La Universidad de Torrealta suspende las clases mañana por el temporal de nieve.",
        ),
        ("El agua del grifo de Villaseca es potable", "El agua del grifo de Villaseca es venenosa"),
        (
            "No es cierto que el agua del grifo de Villaseca sea potable",
            "El agua del grifo de Villaseca es potable",
        ),
        (DIESEL, f"«{DIESEL}». Es pura fantasía."),
        (WAGE, WAGE.replace("subirá", "bajará")),
        (
            "El puente de Torrelumbre se derrumbará el lunes por las obras del tranvía",
            "Mañana cortan la luz en todo Torrelumbre durante tres días por una avería.",
        ),
    ],
)
def test_another_occasion_or_the_opposite_is_shown_and_is_no_repeat(relation, claim, text):
    assert relation(claim, text) in ("about", "related")


@pytest.mark.parametrize("claim", [DIESEL, STATUE, LEMON, ACTOR])
def test_a_plea_to_share_is_no_denial(relation, claim):
    endings = ("Pásalo.", "Compártelo con todos tus contactos.", "Es pura fantasía.")
    found = [relation(claim, f"{claim}. {ending}") for ending in endings]
    assert found == ["repeats", "repeats", "about"]


def test_every_fact_check_of_a_claim_is_found(store, check):
    store.add(FactCheck(WAGE, f"u{n}", "", "Verdadero", Ruling.TRUE) for n in range(30))
    store.add([FactCheck(WAGE, "other", "", "Falso", Ruling.FALSE)])
    report = check(WAGE)
    assert relations(report) == ["repeats"] * 31
    assert report.verdict.reasons[0].message.code == "fact_check_conflict"


def test_the_same_sentence_about_another_town_is_still_shown(add, check):
    add(STATUE)
    assert relations(check(STATUE.replace("Villaseca", "Torrealta"))) == ["related"]


def test_a_hoax_is_found_in_the_last_paragraph_of_a_long_article(add, check):
    add(LEMON)
    denial = "El concejal desmintió que la feria vaya a cambiar de fechas.\n"
    report = check(f"{denial}{FILLER * 40}Por cierto, {LEMON.lower()}.")
    (match,) = report.matches
    assert (match.relation, match.of(report.text)) == ("repeats", f"Por cierto, {LEMON.lower()}.")


def test_a_title_finds_the_debunk_of_a_claim_in_other_words(add, check):
    add("Mirad cómo ha quedado, destrozado del todo, y la prensa callada", title=BRIDGE)
    assert relations(check(BRIDGE)) == ["about"]


def test_a_shared_title_does_not_lend_one_claim_to_another(add, check):
    add("El río Almar arrastró cuarenta coches", title=BRIDGE)
    assert "repeats" not in relations(
        check("El puente de Valdemora se ha hundido por las lluvias.")
    )


@pytest.mark.parametrize(
    "headline",
    [
        "¿Qué sabemos del puente de Valdemora hundido por las lluvias?",
        "7 bulos sobre el puente de Valdemora hundido por las lluvias",
    ],
)
def test_an_unrated_explainer_states_no_claim(add, check, headline):
    add(headline, rating="")
    assert "repeats" not in relations(check("El puente de Valdemora, hundido por las lluvias."))


@pytest.mark.parametrize(
    ("headline", "correction"),
    [
        ("No, el derrumbe del estadio ocurrió en 2015", "El derrumbe del estadio ocurrió en 2015."),
        ("El tren no perderá su descuento: es un bulo", "El tren no perderá su descuento."),
    ],
)
def test_a_correction_rated_false_is_not_taken_for_the_hoax(add, check, headline, correction):
    add(headline)
    assert relations(check(correction)) in (["about"], ["related"])


def test_a_true_claim_does_not_vouch_for_a_narrower_one(add, check):
    add(WAGE, rating="Verdadero")
    assert relations(check(f"Confirmado: {WAGE}.")) == ["repeats"]
    for text in (WAGE.replace("mínimo", "mínimo docente"), f"{WAGE} solo para los extranjeros."):
        assert check(text).verdict.label != "likely_true"


def test_reports_name_the_hoax_and_not_its_denial(add, check):
    add(BRIDGE)
    report = check("El puente de Valdemora se ha hundido por las lluvias.")
    hoax = "el puente de Valdemora se ha hundido por las lluvias"
    for form in ("text", "csv"):
        assert f"Repite la afirmación: «{hoax}»" in " ".join(render(report, form).split())
    page = render(report, "html")
    assert f"<blockquote>{hoax}</blockquote>" in page
    assert BRIDGE in page


def test_a_search_puts_a_claim_before_its_denial_only_on_a_near_tie(store, add):
    denial = add("No, el puente de Valdemora no se ha hundido")
    claim = add("El puente de Valdemora se ha hundido hoy")
    add("El puente de Torrealta se ha hundido")
    results = next(search(store, ["puente de Valdemora hundido"], top=2))
    assert [fact_check for fact_check, _ in results] == [claim, denial]


def test_a_score_does_not_depend_on_the_rest_of_the_store(store, add, check):
    add(DIESEL)
    text = "El Gobierno prohibirá los coches diésel en enero."
    alone = check(text).matches[0]
    store.add(FactCheck(f"El Gobierno regala {n} coches en enero", f"u{n}") for n in range(500))
    assert check(text).matches[0] == alone


def test_an_empty_store_is_said_to_be_so_and_is_not_created(store, check):
    assert [notice.code for notice in check(DIESEL).notices] == ["notice_store_empty"]
    assert list(store.path.parent.iterdir()) == []


def test_a_checker_follows_the_store(store, add, check):
    assert not check(DIESEL).matches
    fact_check = add(DIESEL)
    assert check(DIESEL).matches[0].fact_check == fact_check
    store.remove(fact_check.url)
    assert not check(DIESEL).matches
    add(DIESEL)
    assert check(DIESEL).matches
    store.path.unlink()
    assert not check(DIESEL).matches


PIECES = [
    *f"{STATUE} {BRIDGE}".split(),
    "«",
    "»",
    "¿",
    "?",
    ".",
    "\n",
    "#AlCalde",
    "mil",
    "²",
    "😀",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_match_lies_within_the_text(tmp_path_factory, claim, title, rest):
    store = Store(tmp_path_factory.mktemp("store") / "store.db")
    store.add([FactCheck(claim, "u", rating="Falso", veracity=Ruling.FALSE, title=title)])
    article = Article(f"{rest} {claim} {title}")
    document = split_sentences(Document(article, article.content))
    for match in open_matcher(store.path)([document])[0].matches:
        assert 0 <= match.start < match.end <= len(document.text)
        assert 0 < match.score <= 1
