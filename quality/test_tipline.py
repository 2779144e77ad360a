"""The real OCR on screenshots drawn in Chromium, and a real Whisper on espeak-ng's Spanish."""

from benchmarks.tipline import measures
from contrasta.readers.context import SPEECH_MODEL


def test_screenshots_are_read_with_under_two_errors_in_a_hundred(tmp_path):
    assert measures.pictures(tmp_path, count=15)[0] < 0.02


def test_whisper_understands_spanish(tmp_path):
    assert measures.speech(tmp_path, SPEECH_MODEL, sentences=3)[0] < 0.2
