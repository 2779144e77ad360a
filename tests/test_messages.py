"""Words and errors in two languages."""

import pickle
import socket
import sqlite3
from pathlib import Path

import httpx
import pytest

from contrasta import Article, Failure
from contrasta.errors import InputError, MissingExtraError
from contrasta.messages import Words, at, pack, say, unpack


def test_an_error_is_english_to_a_program_and_spanish_on_request():
    with pytest.raises(InputError) as caught:
        Article("a" * 1_000_001)
    assert str(caught.value) == "the article has 1,000,001 characters; the limit is 1,000,000"
    assert say(at(Path("{a}.txt"), caught.value), "es") == (
        "{a}.txt: el artículo tiene 1.000.001 caracteres, y el límite es de 1.000.000"
    )


def test_a_remedy_for_the_command_line_can_be_left_out_at_any_depth():
    words = at("foto.png", MissingExtraError("OCR", "media"))
    for language in ("es", "en"):
        assert "pip install" in say(words, language)
        assert "pip" not in say(words, language, commands=False)
        assert say(words, language).startswith(say(words, language, commands=False))


def test_an_error_survives_pickling_and_storing():
    error = MissingExtraError("OCR", "media")
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), say(copy, "es")) == (type(error), str(error), say(error, "es"))
    words = at("foto\udcf1.png", error)
    failure = pickle.loads(pickle.dumps(Failure("foto", words)))
    for back in (failure.error, unpack(pack(words).encode().decode())):
        assert back == words
        assert say(back, "es", commands=False) == say(words, "es", commands=False) != words


def test_what_another_version_stored_is_still_shown():
    for text in ("", "it is empty", '{"words": 1', pack("a")):
        assert unpack(pack(text)) == text
    assert unpack("a.csv: it is empty") == "a.csv: it is empty"
    assert unpack('{"words": 1.csv: it is empty') == '{"words": 1.csv: it is empty'
    words = Words("error_surrogate")
    assert say(unpack(pack(words).replace("error_surrogate", "error_gone")), "es") == words


def test_common_faults_of_the_system_are_translated(tmp_path):
    def spanish(action):
        with pytest.raises((OSError, sqlite3.Error, httpx.HTTPError)) as caught:
            action()
        return say(caught.value, "es")

    (tmp_path / "a").write_text("no es una base de datos" * 9)
    assert spanish((tmp_path / "b").read_text) == "no existe el archivo o la carpeta"
    query = sqlite3.connect(tmp_path / "a").execute
    assert spanish(lambda: query("PRAGMA user_version")) == "el archivo no es una base de datos"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert spanish(lambda: httpx.get(url)) == "conexión rechazada"
    assert say(ValueError("odd"), "es") == "odd"
