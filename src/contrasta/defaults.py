"""The defaults that the command's help shows. They are apart, so that it loads no reader."""

SPEECH_MODEL = "openai/whisper-small"

FETCH_SECONDS = 20.0
"""Time for a whole download, redirects included."""
