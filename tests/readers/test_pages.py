import pytest

from contrasta.readers import read_upload

HEADLINE = "Villalmendro estrena su línea de autobús eléctrico"
STANDFIRST = (
    "El servicio unirá la estación con el hospital cada veinte minutos desde el próximo lunes"
)
BODY = [
    "El Ayuntamiento de Villalmendro presentó ayer la primera línea de autobús eléctrico de la "
    "comarca, que empezará a circular el lunes según explicó la alcaldesa, Inés Quiñones.",
    "Los tres vehículos han costado 900.000 euros y podrán llevar a sesenta viajeros cada uno. La "
    "compañía prevé ampliar el recorrido hasta el polígono antes de que acabe el año.",
    "La oposición pidió más paradas en el barrio del Molino, donde viven muchas personas mayores.",
]
PARAGRAPHS = "".join(f"<p>{paragraph}</p>" for paragraph in BODY)
COOKIES = (
    "<p>Nosotros y nuestros socios guardamos datos en su equipo para medir la audiencia. </p>" * 9
)


def page(story, head=""):
    return f"""<!DOCTYPE html><html lang="es"><head><title>{HEADLINE} | El Faro</title>{head}</head>
    <body class="modal-open"><div id="cookie-law">{COOKIES}</div>
    <header><h1><a href="/">El Faro</a></h1><nav><a href="/d">Deportes</a></nav></header>
    {story}
    <div id="comments"><p>Qué vergüenza, esto es mentira y lo sabe el pueblo entero.</p></div>
    <footer><p>© 2019 El Faro. Todos los derechos reservados.</p></footer></body></html>"""


def article_in(html, encoding="utf-8"):
    [article] = read_upload(html.encode(encoding), "página.html")
    return article


@pytest.mark.parametrize(
    "opening",
    [
        f"<h1>{HEADLINE}</h1><h2>{STANDFIRST}</h2>",
        f'<h1>{HEADLINE}</h1><p class="entradilla">{STANDFIRST}</p>',
        f"<header><h1>{HEADLINE}</h1><p>{STANDFIRST}</p></header>",
        f'<div><h1>{HEADLINE}</h1></div><div class="c-standfirst"><p>{STANDFIRST}</p></div>',
        f'<h1>{HEADLINE}</h1><h2><a href="/otra">Otra noticia de ayer mismo</a></h2>'
        f"<h2>{STANDFIRST}</h2>",
        f'<h2><a href="/esta">{HEADLINE}</a></h2><div class="bajada">{STANDFIRST}</div>',
    ],
)
def test_a_page_gives_its_headline_standfirst_and_paragraphs(opening):
    article = article_in(page(f"<article>{opening}<div>{PARAGRAPHS}</div></article>"))
    assert (article.headline, article.subtitle) == (HEADLINE, STANDFIRST)
    assert article.text.split("\n") == BODY


LINES = "<br><br>".join(BODY)
LAYOUTS = {
    "blogger": f"""<div class="post hentry"><h3 class="post-title">{HEADLINE}</h3>
        <div class="post-body entry-content" itemprop="description articleBody">{LINES}</div>
        <div class="post-footer">Publicado por Lucía a las diez y veinte</div></div>
        <div class="comments"><h2>Tres comentarios de los lectores</h2>{COOKIES}</div>""",
    "table": f"""<table><tr><td><a href="/a">Portada</a><br><a href="/b">Deportes</a></td>
        <td><h1>{HEADLINE}</h1><font size=2>{LINES}</font></td></tr></table>""",
    "body-outside": f"""<article><h1>{HEADLINE}</h1><p>{BODY[0]}</p></article>
        <section><p>{BODY[1]}</p><p>{BODY[2]}</p></section>""",
    "early-end": f"<h1>{HEADLINE}</h1>" + PARAGRAPHS.replace("</p>", "</p></body></html>", 1),
    "kicker": f"""<article><h1><span class="kicker">Obras</span>{HEADLINE}</h1><p>{BODY[0]}</p>
        <p>{BODY[1]}</p><p>{BODY[2]}</p></article>""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_layouts_give_the_same_article(layout):
    article = article_in(page(LAYOUTS[layout]))
    assert (article.headline, article.subtitle) == (HEADLINE, "")
    assert article.text.split("\n") == BODY


def test_a_placeholder_title_is_not_the_headline():
    assert article_in(f"<html><title>Documento sin título</title>{PARAGRAPHS}").headline == ""


def test_a_description_is_the_standfirst_only_if_the_page_shows_it_as_one():
    def subtitle(description, shown):
        head = f'<meta name="description" content="{description}">'
        article = article_in(page(f"<main><h1>{HEADLINE}</h1>{shown}{PARAGRAPHS}</main>", head))
        assert article.text.split("\n") == BODY
        return article.subtitle

    assert subtitle(STANDFIRST, f"<div>{STANDFIRST}</div>") == STANDFIRST
    assert subtitle(STANDFIRST, "") == ""
    assert subtitle(BODY[0], "") == ""


@pytest.mark.parametrize("first", [BODY[0], BODY[2]])
def test_a_subheading_inside_the_body_is_not_the_standfirst(first):
    body = f"<p>{first}</p><h2>Tres vehículos para empezar el servicio</h2><p>{BODY[1]}</p>"
    article = article_in(page(f"<article><h1>{HEADLINE}</h1>{body}</article>"))
    assert article.subtitle == ""
    assert "Tres vehículos para empezar el servicio" in article.text


def test_notices_and_other_stories_inside_the_article_are_left_out():
    story = f"""<article><h1>{HEADLINE}</h1><div class="paywall has-comments"
      style="display:none">
      <p>{BODY[0]}</p><p>Lee también: <a href="/x">Cierra el bar</a></p>
      <p>{BODY[1]}</p>
      <p>{BODY[2]}</p></div>
      <div><p>Suscríbete y lee todo lo que pasa en tu comarca.</p><a href="/s">Ir</a></div>
    </article>"""
    assert article_in(page(story)).text.split("\n") == BODY


def test_a_page_keeps_its_author_date_and_domain():
    head = """<meta name="author" content="Lucía Peñalver">
      <meta property="article:published_time" content="2024-03-05T08:00:00+01:00">
      <link rel="canonical" href="https://www.elfaro.example/autobus">"""
    article = article_in(page(f"<article><h1>{HEADLINE}</h1>{PARAGRAPHS}</article>", head))
    assert (article.author, article.date) == ("Lucía Peñalver", "2024-03-05")
    assert article.domain == "elfaro.example"


def test_a_copyright_year_is_not_the_date():
    assert article_in(page(f"<article><h1>{HEADLINE}</h1>{PARAGRAPHS}</article>")).date == ""


@pytest.mark.parametrize("declared", ['<meta charset="ISO-8859-1">', '<meta charset="utf-8">', ""])
@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-8"])
def test_a_page_keeps_its_accents_whatever_it_declares(declared, encoding):
    html = f"<html><head>{declared}</head><body><h1>{HEADLINE}</h1>{PARAGRAPHS}</body></html>"
    assert article_in(html, encoding).content.split("\n") == [HEADLINE, *BODY]


def test_references_to_impossible_characters_are_blanks():
    assert article_in(f"<h1>Uno&#1;dos</h1>{PARAGRAPHS}").headline == "Uno dos"


def test_the_name_of_the_site_is_not_the_headline():
    head = f'<title>{HEADLINE} | El Faro</title><meta property="og:site_name" content="El Faro">'
    assert article_in(f"<html>{head}<h1>El Faro</h1>{PARAGRAPHS}").headline == HEADLINE
