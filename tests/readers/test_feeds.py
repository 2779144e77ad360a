import pytest

from contrasta.readers import read_upload

RSS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"
  xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>El Faro</title>
<item><title>Año &amp; día</title><link>https://elfaro.example/1</link><guid>uno</guid>
  <dc:creator>Inés</dc:creator><pubDate>Tue, 05 Mar 2024 08:00:00 +0100</pubDate>
  <description>Un resumen</description>
  <content:encoded><![CDATA[<p>Primero <b>esto</b>.</p><script>x()</script>
  <p>Después.</p>]]></content:encoded>
</item><item><link>https://elfaro.example/2</link></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Año &amp; día</title><id>uno</id>
  <link rel="self" href="https://elfaro.example/feed"/><link href="https://elfaro.example/1"/>
  <author><name>Inés</name></author><published>2024-03-05T08:00:00Z</published>
  <summary>Un resumen</summary><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
  <p>Primero <b>esto</b>.</p><p>Después.</p></div></content>
</entry><entry><link href="https://elfaro.example/2"/></entry></feed>"""


@pytest.mark.parametrize("feed", [RSS.encode("iso-8859-1"), ATOM.encode()])
def test_a_feed_gives_an_article_per_item(feed):
    article, failure = read_upload(feed, "feed.xml")
    assert article.content == "Año & día\nUn resumen\nPrimero esto.\nDespués."
    assert (article.id, article.url) == ("uno", "https://elfaro.example/1")
    assert (article.author, article.date) == ("Inés", "2024-03-05")
    assert failure.error == "feed.xml, item 2: it has no title and no text"


def test_a_feed_cannot_pull_in_a_local_file(tmp_path):
    (secret := tmp_path / "secret").write_text("SECRETO")
    feed = f"""<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>
    <rss><channel><item><title>Hola &x;</title></item></channel></rss>"""
    [article] = read_upload(feed.encode(), "feed.rss")
    assert article.headline.startswith("Hola") and "SECRETO" not in article.content


def test_angle_brackets_in_a_feeds_plain_text_stay():
    feed = b"<rss><item><title>Dice &lt;no vuelvo&gt; y se va</title></item></rss>"
    assert next(read_upload(feed, "feed.rss")).headline == "Dice <no vuelvo> y se va"


def items(markup):
    return list(read_upload(f"<rss><channel>{markup}</channel></rss>".encode(), "feed.rss"))


def test_a_reference_to_an_impossible_character_is_a_blank():
    assert items("<item><title>Uno&#xD800;dos</title></item>")[0].headline == "Uno dos"


def test_a_bare_ampersand_spoils_nothing_after_it():
    [item] = items(
        "<title>Sal & Luz</title><item><title>Año &amp; día</title>"
        "<link>https://elfaro.example/?a=1&amp;b=2</link>"
        "<description>&lt;p&gt;Dijo &quot;sí&quot;.&lt;/p&gt;</description></item>"
    )
    assert (item.content, item.url) == ('Año & día\nDijo "sí".', "https://elfaro.example/?a=1&b=2")


@pytest.mark.parametrize(
    ("markup", "link"),
    [
        ("<guid>https://elfaro.example/1</guid>", "https://elfaro.example/1"),
        ('<guid isPermaLink="false">https://elfaro.example/1</guid>', ""),
        ("<guid>nota-1</guid>", ""),
        ("<guid>https://a.example/1</guid><link>https://b.example/2</link>", "https://b.example/2"),
    ],
)
def test_a_permalink_guid_stands_in_for_the_link(markup, link):
    assert items(f"<item><title>Hola</title>{markup}</item>")[0].url == link


def test_a_caption_is_not_the_text():
    [item] = items(
        '<item xmlns:media="http://search.yahoo.com/mrss/"><title>Sube el pan</title>'
        '<media:content url="a.jpg"><media:title>Foto</media:title>'
        "<media:description>Una barra</media:description></media:content>"
        "<description>Desde hoy.</description></item>"
    )
    assert item.content == "Sube el pan\nDesde hoy."
