"""The kinds of text that style must not accuse."""

from contrasta.document import Message

SPEECH = Message("genre_speech")
