"""The real OCR on screenshots drawn in Chromium, and a real Whisper on espeak-ng's Spanish."""

from benchmarks.tipline import measures


def test_screenshots_are_read_with_under_two_errors_in_a_hundred(tmp_path):
    assert measures.pictures(tmp_path, count=15)[0] < 0.02


def test_whisper_understands_spanish(tmp_path):
    # A third of the default model's download. It gets 19% of this voice's characters wrong.
    assert measures.speech(tmp_path, "openai/whisper-base", sentences=3)[0] < 0.3
