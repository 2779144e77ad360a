"""All but Whisper's own accuracy, which the quality gate measures on a real model."""

from types import SimpleNamespace

import pytest

from contrasta.readers import speech
from tests.readers.samples import HOAX, recoded, spoken, uploaded, zipped


@pytest.fixture(scope="module")
def wav():
    return spoken(HOAX)


@pytest.fixture
def heard(monkeypatch):
    """The seconds of each piece of sound that reaches the model."""
    pieces = []

    def transcribe(sound, language, **options):
        pieces.append(len(sound) / 16_000)
        return [SimpleNamespace(text=f" en {language}", start=1.5)], None

    unsure = SimpleNamespace(detect_language=lambda *a, **k: ("gl", 0.6, []))
    model = SimpleNamespace(transcribe=transcribe, model=unsure)
    monkeypatch.setattr(speech, "load_whisper", lambda name, threads: model)
    return pieces


@pytest.mark.parametrize(
    ("format", "codec"),
    [
        ("ogg", "libopus"),
        ("ipod", "aac"),
        ("mp3", "libmp3lame"),
        ("wav", "pcm_s24le"),
        ("mp4", "aac"),
    ],
)
def test_all_the_sound_of_each_format_is_heard(wav, heard, format, codec):
    got = uploaded(recoded(wav, format, codec, video=format == "mp4"), "stdin")
    assert got.texts == ["en es"]
    assert heard == [pytest.approx(len(wav) / 44_100, abs=0.15)]


def test_a_tag_that_is_not_utf8_does_not_matter(wav, heard):
    content = recoded(wav, "mp3", "libmp3lame")
    assert b"Lavf" in content
    assert uploaded(content.replace(b"Lavf", b"L\xe1vf"), "a.mp3").texts == ["en es"]


def test_times_run_on_from_piece_to_piece_and_below_a_caption(wav, heard, monkeypatch):
    monkeypatch.setattr(speech, "_PIECE_SECONDS", 20)
    chat = "13/2/26, 9:00 - Ana: PTT-1.wav (archivo adjunto)\nEscucha"
    long = wav + wav[44:] * 5
    [article] = uploaded(zipped({"chat.txt": chat, "PTT-1.wav": long}), "a.zip").articles
    assert sum(heard) == pytest.approx(len(long) / 44_100, abs=0.1)
    assert [turn.time for turn in article.turns[:2]] == ["00:00:01", f"00:00:{int(heard[0] + 1.5)}"]
    assert {turn.of(article.content) for turn in article.turns} == {"en es"}


def test_silence_is_not_given_to_the_model(wav, heard):
    assert "no speech" in uploaded(wav[:44] + bytes(200_000), "a.wav").errors[0] and not heard


def test_a_recording_past_the_limit_is_refused(wav, heard, monkeypatch):
    monkeypatch.setattr(speech, "MAX_MINUTES", 0.02)
    assert "longer than the limit" in uploaded(wav, "a.wav").errors[0] and not heard


def test_a_recording_that_understates_its_length_is_refused(wav, heard, monkeypatch):
    content = bytearray(recoded(wav, "flac", "flac"))
    content[22:26] = (1).to_bytes(4)  # Its number of samples.
    monkeypatch.setattr(speech, "MAX_MINUTES", 0.0001)
    monkeypatch.setattr(speech.av, "AudioResampler", lambda *_: None)  # It is never reached.
    assert "longer than the limit" in uploaded(bytes(content), "a.flac").errors[0]


def test_a_playlist_opens_no_other_file(wav, heard, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secreto.wav").write_bytes(wav)
    playlist = b"ffconcat version 1.0\nfile secreto.wav\n#" + bytes(range(14, 26)) * 9
    assert "damaged" in uploaded(playlist, "a.mp4").errors[0] and not heard


def test_a_model_that_cannot_be_had_names_the_option(wav, tmp_path):
    for model in (tmp_path, "nadie/no-existe"):
        [error] = uploaded(wav, "a.wav", speech_model=model).errors
        assert str(model) in error and "--speech-model" in error
