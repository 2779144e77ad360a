import io
import json
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta import read
from contrasta.readers import read_upload
from tests.readers.samples import HOAX, NEWS, Outcome, pdf, uploaded, zipped

PHONE = "+34 600 11 22 33"


def twelve(when, am, pm):
    return f"{when.hour % 12 or 12}:{when:%M}", pm if when.hour > 11 else am


STAMPS = {
    "android": lambda t: f"{t.day}/{t.month}/{t:%y}, {t.hour}:{t:%M} - ",
    "android, old": lambda t: f"{t:%d/%m/%Y %H:%M} - ",
    "android, mexico": lambda t: "{:%d/%m/%Y}, {}\u202f{} - ".format(
        t, *twelve(t, "a.\xa0m.", "p.\xa0m.")
    ),
    "android, usa": lambda t: "{0.month}/{0.day}/{0:%y}, {1}\u202f{2} - ".format(
        t, *twelve(t, "AM", "PM")
    ),
    "android, dots": lambda t: f"{t:%d.%m.%y, %H.%M} - ",
    "android, year first": lambda t: f"{t:%Y-%m-%d, %H:%M} - ",
    "ios": lambda t: f"[{t.day}/{t.month}/{t:%y, %H:%M:%S}] ",
    "ios, marks": lambda t: "\u200e[{:%d/%m/%y} {}:05\xa0{}] ".format(
        t, *twelve(t, "a.m.", "p.m.")
    ),
    "web": lambda t: f"[{t:%H:%M, %d/%m/%Y}] ",
}
MESSAGES = st.lists(
    st.tuples(
        st.sampled_from(["Ana", "Tía Inés ❤", 'Paco "el del bar"']),
        st.sampled_from([HOAX, f"Ojo: {NEWS}\n\n- a las 10:30: pásalo", "1/2/26", None, ""]),
        st.integers(0, 3000),
    ),
    max_size=12,
)


@pytest.mark.parametrize("style", STAMPS)
@given(MESSAGES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_every_message_is_a_report_or_a_counted_skip(style, messages, line_end, encoding):
    when, lines, expected = datetime(2026, 3, 13), [], []
    for number, (sender, text, minutes) in enumerate([("Eva", NEWS, 0), *messages], 1):
        when += timedelta(minutes=minutes)
        said = (
            "Eva añadió a Luis" if text is None else f"{sender}: {text or '<Multimedia omitido>'}"
        )
        lines.append(STAMPS[style](when) + said)
        if text:
            expected.append((str(number), text, sender, f"{when:%F}", f"{when:%H:%M}"))
    got = uploaded("\n".join(lines).replace("\n", line_end).encode(encoding), "chat.txt")
    assert [(a.id, a.text, a.author, a.date, a.extra["time"]) for a in got.articles] == expected
    assert (got.skipped, got.errors) == (len(lines) - len(expected), [])


PIECES = [
    "1/2/26",
    "31/13/99",
    ", 9:10",
    " p. m.",
    " - ",
    "[",
    "] ",
    "Ana",
    ": ",
    "\n",
    "\r",
    "\u200e",
]
PIECES += ["<adjunto: ", "../a.pdf", ">", " (archivo adjunto)", PHONE, "@34600112233", "٣", "\0"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40))
def test_no_chat_trips_the_parser_or_costs_its_other_messages(pieces):
    got = uploaded(f"1/2/26, 9:00 - Eva: {NEWS}\n1/2/26, 9:01 - {''.join(pieces)}", "chat.txt")
    assert got.texts[:1] == [NEWS] or "binary" in got.errors[0]
    assert len(got.ids) + got.skipped >= 2 or got.errors


@pytest.mark.parametrize(
    ("days", "first", "is_guess"),
    [
        (["1/2/26"] * 3000 + ["1/20/26"], "2026-01-02", False),
        (["1/2/26", "20/2/26"], "2026-02-01", False),
        (["1/9/26", "2/1/26"], "2026-01-09", False),
        (["1/2/26", "1/3/26"], "2026-02-01", True),
    ],
)
def test_the_order_of_dates_comes_from_the_whole_chat(days, first, is_guess):
    got = uploaded("".join(f"{day}, 9:00 - Ana: hola\n" for day in days), "chat.txt")
    assert got.articles[0].date == first
    assert any("read day first" in skip for skip in got.skips) == is_guess


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("Vecinos: \u200eLos mensajes y las llamadas están cifrados de extremo a extremo.", None),
        ('Eva cambió el asunto de "A" a "Fiestas: 2026"', None),
        ("Ana: \u200esticker omitido", None),
        ("Ana: \u200eSe eliminó este mensaje.", None),
        ("Ana: acta.pdf • \u200e3 páginas \u200edocumento omitido", None),
        ("Ana: Mira esto \u200eimagen omitida", "Mira esto"),
        ("Ana: IMG-1.jpg (archivo adjunto)\nMira esto", "Mira esto"),
        ("Ana: Mañana no \u200e<Se editó este mensaje.>", "Mañana no"),
        (f"Ana: \u200e{HOAX}", HOAX),
        ("Ana: Se eliminó este mensaje de la web", "Se eliminó este mensaje de la web"),
        ("Ana: Mira\n1/2/26, 8:00 - Luis: hola", "Mira\n1/2/26, 8:00 - Luis: hola"),
    ],
)
def test_whatsapps_own_words_are_no_part_of_a_message(line, text):
    got = uploaded(f"[13/2/26, 9:00:00] Eva: {NEWS}\n[13/2/26, 9:01:00] {line}\n", "_chat.txt")
    assert got.texts == [NEWS, *filter(None, [text])] and not got.errors
    assert text or got.skipped == 1


def test_a_senders_number_becomes_one_pseudonym_wherever_it_shows():
    chat = (
        f"13/2/26, 9:00 - {PHONE}: Llama al 900 123 456\n"
        "13/2/26, 9:01 - \u202a+34\xa0600‑112‑233\u202c: Hola\n"
        "13/2/26, 9:02 - +34 600 99 99 99: Gracias, @34600112233\n"
        "13/2/26, 9:03 - Ana: <Multimedia omitido>\n"
    )
    name = f"Chat de WhatsApp con {PHONE}"
    got = uploaded(zipped({f"{name}.txt": chat}), f"{name}.zip")
    first, second, third = got.articles
    assert first.author == second.author != third.author
    assert got.texts == ["Llama al 900 123 456", "Hola", f"Gracias, @{first.author}"]
    assert "600 11" not in repr((got.articles, got.skips))
    assert uploaded(chat, "a.txt", keep_phones=True).articles[0].author == PHONE


def test_pseudonyms_cannot_be_worked_out_on_another_machine(tmp_path, monkeypatch):
    chat = f"13/2/26, 9:00 - {PHONE}: Hola"
    here = uploaded(chat, "a.txt").articles[0].author
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert uploaded(chat, "a.txt").articles[0].author != here
    assert (tmp_path / "contrasta/pseudonyms.key").stat().st_mode & 0o777 == 0o600


EXPORT = {
    "_chat.txt": "".join(
        f"\u200e[13/2/26, 9:00:00] Ana: {caption}\u200e<adjunto: {file}>\n"
        for caption, file in [
            ("", "01-bando.pdf"),
            ("¿Es cierto? ", "02-nota.pdf"),
            ("", "03-STICKER-1.webp"),
            ("", "04-Luis.vcf"),
            ("", "05-lost.jpg"),
            ("", "06-roto.pdf"),
            ("Mira ", "07-roto.pdf"),
            ("Las filas ", "08-filas.csv"),
        ]
    ).encode(),
    "01-bando.pdf": pdf([HOAX]),
    "02-nota.pdf": pdf([NEWS]),
    "03-STICKER-1.webp": b"RIFF\0\0\0\0WEBP",
    "04-Luis.vcf": b"BEGIN:VCARD",
    "06-roto.pdf": b"%PDF-1.4",
    "07-roto.pdf": b"%PDF-1.4",
    "08-filas.csv": b"texto\nuna\notra\n",
}


@pytest.mark.parametrize("given_as", ["zip", "folder", "chat"])
def test_attachments_are_read_once_and_with_their_messages(given_as, tmp_path):
    for name, content in EXPORT.items():
        (tmp_path / name).write_bytes(content)
    if given_as == "zip":
        got = uploaded(zipped(EXPORT), "chat.zip")
    else:
        got = Outcome(read, tmp_path if given_as == "folder" else tmp_path / "_chat.txt")
    assert got.texts == [HOAX, f"¿Es cierto?\n{NEWS}", "Mira", "Las filas", "una", "otra"]
    assert {(a.author, a.date) for a in got.articles} == {("Ana", "2026-02-13")}
    assert "07-roto.pdf: the PDF is damaged" in got.articles[2].extra["unread_part"]
    assert len(got.errors) == 1 and "06-roto.pdf" in got.errors[0]
    assert got.skipped == 3 and len(set(got.ids)) == len(got.ids)


def test_a_chat_reaches_no_file_outside_its_folder(tmp_path):
    (secret := tmp_path / "secreto.txt").write_text("Confidencial")
    (folder := tmp_path / "chat").mkdir()
    (folder / "enlace.txt").symlink_to(secret)
    paths = ("../secreto.txt", secret, "enlace.txt")
    lines = (f"13/2/26, 9:00 - Ana: {path} (archivo adjunto)\n" for path in paths)
    (folder / "chat.txt").write_text("".join(lines))
    got = Outcome(read, folder / "chat.txt")
    assert (got.ids, got.skipped) == ([], 3)


def telegram(*messages):
    sent = {"type": "message", "date": "2026-03-12T09:10:00", "from": "Ana"}
    numbered = [sent | {"id": n} | message for n, message in enumerate(messages, 7)]
    return {"name": "Vecinos", "type": "private_group", "id": 55, "messages": numbered}


def test_a_telegram_chat_gives_its_messages_and_counts_the_rest():
    chat = telegram(
        {"type": "service", "text": ""},
        {"text": [{"type": "bold", "text": "Ojo"}, {"type": "plain", "text": ", vecinos"}]},
        {"text": "", "photo": "(File not included. Change data exporting settings to download.)"},
        {"text": "", "file": "files/bando.pdf", "from": PHONE},
    )
    export = {"result.json": json.dumps(chat, indent=1), "files/bando.pdf": pdf([HOAX])}
    got = uploaded(zipped(export), "t.zip")
    assert (got.texts, got.skipped, got.errors) == (["Ojo, vecinos", HOAX], 2, [])
    first, second = got.articles
    assert (first.id, first.author, first.date) == ("t.zip/result.json:8", "Ana", "2026-03-12")
    assert first.extra == {"time": "09:10", "chat": "Vecinos"}
    assert second.author.startswith("tel-")


def test_a_telegram_account_gives_every_chat():
    other = telegram({"text": NEWS}) | {"id": 56, "name": None}
    account = {"chats": {"list": [telegram({"text": HOAX})]}, "left_chats": {"list": [other]}}
    got = uploaded(json.dumps(account), "result.json")
    assert (got.texts, got.ids) == ([HOAX, NEWS], ["55/7", "56/7"])
    assert [article.extra.get("chat") for article in got.articles] == ["Vecinos", None]


def test_a_telegram_export_is_read_as_a_stream_and_a_cut_one_says_so():
    content = json.dumps(telegram(*[{"text": HOAX}] * 30_000)).encode()
    assert next(read_upload(stream := io.BytesIO(content), "result.json")).text == HOAX
    assert stream.tell() < len(content) / 2
    got = uploaded(content[:1000], "result.json")
    assert got.texts[0] == HOAX and "cut short" in got.errors[0]


def test_a_telegram_page_gives_each_message_its_sender():
    date = '<div class="pull_right date details" title="12.03.2026 09:10:00 UTC+01:00">09:10</div>'
    page = f"""<!DOCTYPE html><html><body><div class="page_header"><div class="text bold">Vecinos
    </div></div><div class="history"><div class="message service" id="message-1">12 March</div>
    <div class="message service" id="message1">Ana created the group</div>
    <div class="message default clearfix" id="message2"><div class="body">{date}
      <div class="from_name">Ana</div>
      <div class="text">Ojo<br><strong>vecinos</strong></div></div></div>
    <div class="message default clearfix joined" id="message3"><div class="body">{date}
      <div class="forwarded body"><div class="from_name">Canal</div><div class="text">{HOAX}</div>
    </div></div></div></div></body></html>"""
    got = uploaded(page, "messages.html")
    assert (got.texts, got.ids, got.skipped) == (["Ojo\nvecinos", HOAX], ["2", "3"], 1)
    assert {(a.author, a.date) for a in got.articles} == {("Ana", "2026-03-12")}


def test_a_meta_export_keeps_its_accents_and_finds_its_files():
    def escaped(text):
        return text.encode().decode("latin-1")

    sent = {"sender_name": escaped("Inés"), "timestamp_ms": 1773306600000}
    kinds = [{"content": escaped(f"{HOAX} 🙏")}, {"sticker": {}}, {"is_unsent": True}]
    kinds.append({"files": [{"uri": "your_activity/messages/inbox/ines_1/files/a.pdf"}]})
    chat = {"participants": [], "messages": [sent | kind for kind in kinds]}
    export = {
        "inbox/ines_1/message_1.json": json.dumps(chat),
        "inbox/ines_1/files/a.pdf": pdf([NEWS]),
    }
    got = uploaded(zipped(export), "meta.zip")
    assert (got.texts, got.skipped) == ([f"{HOAX} 🙏", NEWS], 2)
    assert {(a.author, a.date) for a in got.articles} == {("Inés", "2026-03-12")}


def test_a_meta_page_gives_its_messages_without_their_reactions():
    message = """<div class="pam _a6-g"><div class="_3-95 _a6-h">Inés</div><div class="_3-95 _a6-p">
    <div>{}</div><ul><li>❤Luis</li></ul></div>
    <div class="_3-94 _a6-o">mar. 12, 2026 9:10 am</div></div>"""
    got = uploaded(f"<html><body>{message.format(HOAX)}{message.format(NEWS)}", "message_1.html")
    assert [(a.text, a.author, a.date) for a in got.articles] == [
        (text, "Inés", "2026-03-12") for text in (HOAX, NEWS)
    ]


def test_an_x_archive_gives_its_posts_and_direct_messages():
    links = {"urls": [{"url": "https://t.co/a", "expanded_url": "https://diario.example/a"}]}
    post = {"id_str": "1", "full_text": "Pan &amp; sal https://t.co/a", "entities": links}
    direct = {"id": "2", "senderId": "9", "text": HOAX, "createdAt": "2026-03-12T09:10:00.000Z"}
    talk = {"dmConversation": {"messages": [{"messageCreate": direct}, {"joinConversation": {}}]}}
    export = {
        "Your archive.html": "<html><body><p>Tu archivo de datos.</p></body></html>",
        "data/README.txt": "This archive consists of JSON files.",
        "assets/emoji.png": b"\x89PNG\r\n",
        "data/tweets.js": f"window.YTD.tweets.part0 = {json.dumps([{'tweet': post}])}",
        "data/direct-messages.js": f"window.YTD.direct_messages.part0 = {json.dumps([talk])}",
    }
    got = uploaded(zipped(export), "x.zip")
    assert got.texts == [HOAX, "Pan & sal https://diario.example/a"]
    assert (got.articles[-2].date, got.skipped, got.errors) == ("2026-03-12", 4, [])


def test_a_line_of_a_message_that_opens_with_a_date_is_not_lost():
    plan = f"{HOAX}\n14/03/2026 10:00 - protesta en la plaza"
    chat = f"13/3/26, 9:00 - Ana: {plan}\n14/3/26, 10:00 - reunión\n{NEWS}\n"
    chat += "14/3/26, 11:00 - Ana salió\n14/3/26, 11:00 - Ana: <Fitxers multimèdia omesos>\n"
    chat += "14/3/26, 11:00 - Ana: <Mensaje de voz de visualización única omitido>\n"
    got = uploaded(chat, "chat.txt")
    assert (got.texts, got.skipped) == ([plan, f"reunión\n{NEWS}"], 3)


def test_telegram_keeps_where_a_message_came_from_and_the_links_behind_its_words():
    link = "https://faro.example/puente"
    runs = ["Mira ", {"type": "text_link", "text": "esto", "href": link}]
    message = {"id": 1, "type": "message", "forwarded_from": "El Faro", "text": runs}
    page = f"""<html><body><div class="history"><div class="message default" id="message1">
        <div class="body"><div class="from_name">Ana</div><div class="forwarded body">
        <div class="from_name">El Faro <span class="date details">12.03.2026</span></div>
        <div class="text">Mira <a href="{link}">esto</a></div></div></div></div></div>"""
    export = json.dumps({"type": "personal_chat", "messages": [message]})
    for got in uploaded(export, "result.json"), uploaded(page, "messages.html"):
        [article] = got.articles
        assert article.text == "Mira esto"
        assert article.extra == {"forwarded_from": "El Faro", "hidden_links": link}


def test_what_meta_says_in_a_message_s_place_is_not_checked():
    messages = [
        {"content": "Ana envió un archivo adjunto.", "share": {"share_text": HOAX}},
        {"content": "Reacted 👍 to your message "},
        {"content": "Liked a message"},
        {"content": f"Ana envió un archivo adjunto. {NEWS}"},
    ]
    export = {"participants": [], "messages": [{"sender_name": "Ana"} | m for m in messages]}
    got = uploaded(json.dumps(export), "message_1.json")
    assert (got.texts, got.skipped) == ([HOAX, messages[-1]["content"]], 2)
