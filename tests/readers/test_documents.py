"""Emails, subtitles, PDFs and archives, and the rule that all that comes in is accounted for."""

import json
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta import Article, read
from contrasta.readers import limits, media
from tests.readers.samples import HOAX, NEWS, Outcome, drawn, mail, pdf, saved, uploaded, zipped


@pytest.mark.parametrize("name", ["aviso.eml", "stdin"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
def test_an_email_gives_its_words_alone(name, charset, cte):
    content = mail(f"{HOAX}. {NEWS}.", "Fwd: RV: ¿Es así?", charset=charset, cte=cte).as_bytes()
    [article] = uploaded(content, name).articles
    assert (article.content, article.date) == (f"¿Es así?\n{HOAX}. {NEWS}.", "2026-03-12")
    assert article.author == "Inés Quiñones <ines@correo.example>"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_is_split_whatever_its_line_ends(line_end):
    opening = b"From ines@correo.example Thu Mar 12 09:00:00 2026\n"
    content = b"\n".join(opening + mail(text).as_bytes() for text in (HOAX, NEWS))
    assert uploaded(content.replace(b"\n", line_end), "a.mbox").texts == [HOAX, NEWS]


def test_an_email_in_latin_9_keeps_its_euros():
    text = f"{HOAX}: 300 €"
    assert uploaded(mail(text, charset="iso-8859-15").as_bytes(), "a.eml").texts == [text]


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \n"])
def test_an_emails_line_ends_change_nothing(line_end):
    content = mail(f"{HOAX}. {NEWS}.", cte="quoted-printable").as_bytes()
    assert uploaded(content.replace(b"\n", line_end), "a.eml").texts == [f"{HOAX}. {NEWS}."]


def test_an_email_in_two_versions_is_read_once():
    message = mail("Abre este correo en tu navegador")
    message.add_alternative(f"<style>p {{}}</style><p>{HOAX}</p><p>&iexcl;Ojo!</p>", subtype="html")
    assert uploaded(message.as_bytes(), "a.eml").texts == [f"{HOAX}\n¡Ojo!"]


def test_a_forwarded_email_loses_its_headers_and_quotation_marks():
    text = (
        "De: eso nada\n---------- Forwarded message ---------\nDe: Luis <l@correo.example>\n"
        f"Date: mié, 11 mar 2026 a las 8:00\nSubject: Multas\nTo: <i@correo.example>\n> {HOAX}\n"
    )
    assert uploaded(mail(text).as_bytes(), "a.eml").texts == [f"De: eso nada\nMultas\n{HOAX}"]


def test_an_emails_attachments_give_their_own_reports():
    files = {"../bando.pdf": pdf([HOAX]), "firma.p7s": b"\0", "roto.docx": b"\0"}
    message = mail("Mirad", attachments=files)
    message.add_attachment(mail(NEWS))
    got = uploaded(message.as_bytes(), "a.eml")
    assert got.ids == ["a.eml", "a.eml/bando.pdf", "a.eml/roto.docx", "a.eml/4.eml"]
    assert (got.texts, len(got.errors), got.skipped) == (["Mirad", HOAX, NEWS], 1, 1)
    assert {article.date for article in got.articles} == {"2026-03-12"}


def test_an_email_of_endless_parts_is_refused():
    header = "From: a@correo.example\nContent-Type: multipart/mixed; boundary=b\n\n"
    assert "limit of 10,000" in uploaded(header + "--b\n\na\n" * 10_001, "a.eml").errors[0]


def test_a_mailbox_gives_each_email():
    opening = b"From ines@correo.example Thu Mar 12 09:00:00 2026\n"
    got = uploaded(b"\n".join(opening + mail(t).as_bytes() for t in (HOAX, NEWS)), "a.mbox")
    assert (got.texts, got.ids) == ([HOAX, NEWS], ["a.mbox:1", "a.mbox:2"])


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:03,000\n<i>Hola, vecinos:</i> son\n2026\n\n"
    "2\n00:01:05,000 --> 00:01:07,000\n{\\an8}[Música] las multas\n",
    "a.vtt": "WEBVTT\n\nSTYLE\n::cue {}\n\nuno\n00:01.000 --> 00:03.000 align:start\n"
    "Hola, vecinos: son 2026\n\nNOTE sin revisar\n\ndos\n01:05.000 --> 01:07.000\nlas multas",
    "rolling.vtt": "WEBVTT\n\n00:00:01.000 --> 00:01:05.000\n \nHola,<00:00:02.000><c> vecinos:</c>"
    " son 2026\n\n00:01:05.000 --> 00:01:07.000\nHola, vecinos: son 2026\nlas multas\n",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_give_their_words_and_keep_their_times(name, line_end):
    [article] = uploaded(SUBTITLES[name].replace("\n", line_end), "stdin").articles
    assert article.text == "Hola, vecinos: son 2026 las multas"
    assert article.turns[0].time == "00:00:01"
    assert (article.turns[-1].of(article.text), article.turns[-1].time) == (
        "las multas",
        "00:01:05",
    )


def test_subtitles_name_their_speakers():
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Sí.\n\n00:02.000 --> 00:03.000\n<v Luis>No."
    [article] = uploaded(cues, "a.vtt").articles
    assert [(t.speaker, t.of(article.text)) for t in article.turns] == [
        ("Ana", "Sí."),
        ("Luis", "No."),
    ]


def test_a_pdf_gives_paragraphs_and_no_page_numbers():
    first = ["Bando", f"{HOAX} y en", "Plaza Mayor, según la concejala de urba-", "nismo.", "1"]
    got = uploaded(pdf(first, [f"{NEWS}.", "Página 2 de 2"]), "stdin")
    assert got.texts == [
        f"Bando\n{HOAX} y en Plaza Mayor, según la concejala de urbanismo.\n{NEWS}."
    ]


def test_a_pdf_past_a_limit_is_refused(monkeypatch):
    assert "limit of 2,000" in uploaded(pdf(*[["a"]] * 2001), "a.pdf").errors[0]
    assert "limit of 200" in uploaded(pdf(*[b"0 0 9 9 re f"] * 201), "a.pdf").errors[0]
    monkeypatch.setattr(limits, "pdf_memory", lambda size: 150_000_000)
    assert "limits of 150 MB" in uploaded(pdf(b"0 0 9 9 re f " * 2_000_000), "a.pdf").errors[0]


@pytest.mark.parametrize(
    "content", [saved(drawn("Hola")), b"OggS\0\2" + bytes(99), pdf(b"0 0 9 9 re f")], ids=len
)
def test_without_the_extra_the_error_is_the_command_that_installs_it(content, monkeypatch):
    monkeypatch.setattr(media, "find_spec", lambda name: None)
    [error] = uploaded(content, "tip").errors
    assert error.startswith("tip: ") and 'pip install ".[media]"' in error


def test_without_the_extra_a_pdf_says_that_its_scans_were_not_read(monkeypatch):
    monkeypatch.setattr(media, "find_spec", lambda name: None)
    [article] = uploaded(pdf([HOAX], b"0 0 9 9 re f"), "a.pdf").articles
    assert article.text == HOAX and "1 scanned page" in article.extra["unread_part"]


def test_an_archive_writes_nothing_wherever_its_names_point(tmp_path, monkeypatch):
    (inside := tmp_path / "dentro").mkdir()
    monkeypatch.chdir(inside)
    names = ("../a.txt", f"{tmp_path}/b.txt", "..\\c.txt")
    assert uploaded(zipped(dict.fromkeys(names, HOAX)), "a.zip").texts == [HOAX] * 3
    assert list(tmp_path.rglob("*")) == [inside]


def test_a_damaged_member_costs_no_other():
    content = zipped({"a.txt": "Primero", "b.txt": NEWS}, zipfile.ZIP_STORED)
    got = uploaded(content.replace(b"Primero", b"Primera"), "a.zip")
    assert (got.texts, got.errors) == ([NEWS], ["a.zip/a.txt: it is damaged in its archive"])


def test_an_archive_past_a_limit_is_refused(monkeypatch):
    bomb = zipped({"a.txt": b" " * 3_000_000})
    assert "600 times" in uploaded(zipped({"a.txt": b" " * 20_000_000}), "a.zip").errors[0]
    assert "600 times" in uploaded(zipped({f"{n}.zip": bomb for n in range(9)}), "a.zip").errors[-1]
    assert "unusual" in uploaded(zipped({"a.txt": HOAX}, zipfile.ZIP_BZIP2), "a.zip").errors[0]
    content = HOAX
    for depth in range(9):
        content = zipped({"a.zip" if depth else "a.txt": content})
    assert "limit of 8" in uploaded(content, "a.zip").errors[0]
    monkeypatch.setattr("contrasta.readers.limits.MAX_ARCHIVE_FILES", 1)
    monkeypatch.setattr("zipfile.ZipFile._RealGetContents", None)  # Its index is never parsed.
    assert "limit of 1" in uploaded(zipped({"a.txt": "a", "b.txt": "b"}), "a.zip").errors[0]


def test_a_letter_keeps_thirty_accents_at_most():
    article = Article("x" + "\u0301\u0316\u0344" * 100_000 + " e\u0301 " + "🙏" * 40)
    assert sum(map(bool, map(unicodedata.combining, article.text))) == 30
    assert article.text.endswith(" é " + "🙏" * 40) and Article(article.text) == article


def table(rows):
    return "id,texto\n" + "".join(f"m{n},{HOAX * good}\n" for n, good in enumerate(rows))


def chat(rows):
    said = (HOAX if good else "<Multimedia omitido>" for good in rows)
    return "".join(f"13/2/26, 9:00 - Ana: {text}\n" for text in said)


def json_lines(rows):
    return "".join(json.dumps({"id": "m", "text": HOAX * good}) + "\n" for good in rows)


def packed(files):
    members = {f"{n}/{name}": content for n, (name, content, _) in enumerate(files)}
    # With nothing else to read, an archive would be an error besides.
    return "a.zip", zipped({**members, "a.txt": NEWS}), 1 + sum(file[2] for file in files)


def mailed(files):
    attached = {f"{n}{name}": content for n, (name, content, _) in enumerate(files)}
    return "a.eml", mail(attachments=attached).as_bytes(), 1 + sum(file[2] for file in files)


FILES = st.recursive(
    st.sampled_from(
        [
            *(("a.txt", HOAX.encode(), 1), ("a.srt", SUBTITLES["a.srt"].encode(), 1)),
            *(
                ("a.txt", b"", 1),
                ("a.docx", b"\0", 1),
                ("a.zip", b"PK\3\4", 1),
                ("a.rtf", b"{\\rtf", 1),
            ),
            *(("a.exe", b"MZ", 1), (".oculto", b"a", 1), ("a", b"a", 1)),
        ]
    )
    | st.builds(
        lambda kind, rows: (kind[0], kind[1](rows).encode(), len(rows)),
        st.sampled_from([("a.csv", table), ("a.txt", chat), ("a.jsonl", json_lines)]),
        st.lists(st.booleans(), min_size=1, max_size=5),
    ),
    lambda inner: st.builds(
        lambda wrap, files: wrap(files),
        st.sampled_from([packed, mailed]),
        st.lists(inner, max_size=4),
    ),
    max_leaves=7,
)
"""A file's name, its content, and how many rows, messages and files are in it."""


@given(st.lists(FILES, max_size=4))
def test_rows_in_equal_reports_plus_named_errors_plus_counted_skips(tmp_path_factory, files):
    folder = tmp_path_factory.mktemp("avisos")
    (folder / "a.txt").write_text(NEWS, encoding="utf-8")
    for number, (name, content, _) in enumerate(files):
        (folder / f"{number}{name}").write_bytes(content)
    got = Outcome(read, folder)
    assert len(got.articles) + len(got.errors) + got.skipped == 1 + sum(file[2] for file in files)
    assert all(line.startswith(str(folder)) for line in (*got.errors, *got.skips))
