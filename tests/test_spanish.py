"""What the command says, and writes, when things go wrong."""

import gzip
import json
import logging
import zipfile
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from contrasta import Article, read
from contrasta.cli.main import main
from contrasta.cli.terminal import speaking
from contrasta.messages import Words, at, say
from contrasta.readers.pending import UNREAD, from_plain, to_plain


class Missing(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("form", ["jsonl", "csv", "html", "fndeepml"])
def test_failures_are_spanish_on_the_terminal_and_in_the_output(form, serve, capsys):
    Path("filas.csv").write_text("id,texto\n7,\n")
    Path("rota.jsonl").write_text('{"texto": }\n')
    Path("nota.txt.gz").write_bytes(gzip.compress(b"El puente sigue abierto.")[:-9])
    url = serve(Missing)
    causes = [
        "su campo «text» falta o está vacío",
        "rota.jsonl, línea 1: no es JSON válido (falta un valor)",
        "nota.txt.gz: el archivo gzip está dañado o incompleto",
        "nada.txt: no existe el archivo o la carpeta",
        f"{url}: el servidor ha respondido 404 (no encontrado)",
    ]
    inputs = ["filas.csv", "rota.jsonl", "nota.txt.gz", "nada.txt", url]
    assert main(["check", *inputs, "--quick", "--format", form]) == 1
    written, said = capsys.readouterr()
    assert [cause for cause in causes if cause not in written or cause not in said] == []
    assert said.endswith("contrasta: 5 artículos: 5 con error\n")


def test_a_bad_argument_is_told_in_the_language_asked_for(capsys):
    def complaint(*arguments):
        with pytest.raises(SystemExit, match="2"):
            main(arguments)
        return capsys.readouterr().err.splitlines()[-1].partition("error: ")[2]

    assert complaint("check", "--timeout", "x") == "argumento --timeout: valor no válido: 'x'"
    assert complaint("check", "--timeout=0", "--lang", "en").endswith("0 is out of range")
    assert complaint("check", "--lang", "fr").startswith("argumento --lang: 'fr' no es válido")
    assert complaint("serve", "--port") == "argumento --port: le falta su valor"
    assert complaint("serve", "--rápido") == "argumentos desconocidos: --rápido"
    assert complaint("facts", "remove") == "faltan estos argumentos: URL"
    assert complaint("train").startswith("the following arguments are required")


def test_a_source_that_failed_is_told_later_in_either_language(catalogue, serve, capsys):
    catalogue({"La Lupa": f"{serve(Missing)}/rss"})
    assert main(["facts", "sync", "--db", "a.db", "--lang", "en"]) == 1
    for language, cause in (("es", "ha respondido 404"), ("en", "answered 404 Not Found")):
        assert main(["facts", "sources", "--db", "a.db", "--lang", language]) == 0
        assert cause in capsys.readouterr().out


def test_a_phone_number_in_a_name_is_hidden_in_both_languages():
    with zipfile.ZipFile("chats.zip", "w") as archive:
        archive.writestr("Chat de WhatsApp con +34 600 11 22 33.txt", "El puente sigue abierto.")
    Path("chats.zip").write_bytes(Path("chats.zip").read_bytes().replace(b"puente", b"fuente"))
    [failure] = read("chats.zip")
    assert "está dañado" in say(failure.error, "es")
    assert "600 11" not in failure.error + say(failure.error, "es")


def test_a_fault_can_be_translated_after_a_trip_as_json():
    [failure] = read("nada.txt")
    article = Article("Mira esto", extra={UNREAD: at("foto.png", Words("read_empty"))})
    failure, article = (from_plain(json.loads(json.dumps(to_plain(x)))) for x in (failure, article))
    assert say(failure.error, "es") == "nada.txt: no existe el archivo o la carpeta"
    assert say(article.extra[UNREAD], "es") == "foto.png: está vacío"


def test_what_the_library_logs_is_in_the_terminals_language(capsys):
    with speaking("es"):
        logging.Logger("apart").warning(Words("log_store_upgrade", path="a", format=2, copy="b"))
    assert capsys.readouterr().err.startswith("Actualizando a al formato 2")
