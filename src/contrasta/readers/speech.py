"""What is said in a recording or a video, with its times, by Whisper."""

import io
from collections.abc import Iterator

import av
import numpy as np
from numpy.typing import NDArray

from contrasta.document import Article
from contrasta.model import runtime
from contrasta.readers.limits import MAX_MEDIA_SIZE, MAX_MINUTES
from contrasta.readers.source import Source
from contrasta.readers.whisper import load_whisper

_RATE = 16_000
# FFmpeg also reads playlists, which name other files and addresses for it to open.
_ONLY = {
    "format_whitelist": "ogg,mov,mp3,wav,aac,flac,amr,matroska",
    "protocol_whitelist": "none",
}
_PIECE_SECONDS = 600
"""Whisper's features take far more memory than the sound, so a long one is heard in pieces."""
_SURELY_FOREIGN = 0.9


def read_speech(source: Source) -> Iterator[Article]:
    article = source.spoken(_heard(source, _sound(source)))
    if not article.text:
        raise source.error("read_no_speech")
    yield article


def _heard(source: Source, sound: NDArray[np.int16]) -> Iterator[tuple[str, str, float]]:
    from faster_whisper.vad import get_speech_timestamps

    runtime.library()
    language = ""
    for start, end in _pieces(sound):
        piece = sound[start:end].astype(np.float32) / 32768
        if not get_speech_timestamps(piece):  # Whisper invents words for silence and music.
            continue
        model = load_whisper(source.options.speech_model, source.options.threads)
        if not language:
            # Told that all is Spanish, Whisper would translate. But a short note may mislead it.
            found, sureness, _ = model.model.detect_language(piece, vad_filter=True)
            language = found if sureness > _SURELY_FOREIGN else "es"
        # This cuts at pauses. Whisper's own sliding window drops and repeats sentences.
        segments, _ = model.transcribe(
            piece, language, beam_size=2, batch_size=1, without_timestamps=False
        )
        for segment in segments:
            yield segment.text, "", start / _RATE + segment.start


def _pieces(sound: NDArray[np.int16]) -> Iterator[tuple[int, int]]:
    """Each ends at the quietest tenth of a second in its last ten."""
    start, step = 0, _RATE // 10
    while len(sound) - start > _PIECE_SECONDS * _RATE:
        last = start + (_PIECE_SECONDS - 10) * _RATE
        loudness = np.abs(sound[last : last + 100 * step].astype(np.int32)).reshape(-1, step).sum(1)
        end = last + int(loudness.argmin()) * step + step // 2
        yield start, end
        start = end
    yield start, len(sound)


def _sound(source: Source) -> NDArray[np.int16]:
    too_long = source.error("read_long_recording", limit=MAX_MINUTES)
    samples = bytearray()
    stream = io.BytesIO(source.read(MAX_MEDIA_SIZE))
    try:
        with av.open(stream, "r", options=_ONLY) as container:
            if not container.streams.audio:
                raise source.error("read_no_sound")
            if (container.duration or 0) > MAX_MINUTES * 60 * av.time_base:
                raise too_long
            resampler = av.AudioResampler("s16", "mono", _RATE)
            for frame in container.decode(audio=0):
                # A header may understate the length, and one slow frame may last for hours.
                if len(samples) / 2 / _RATE + frame.samples / frame.rate > MAX_MINUTES * 60:
                    raise too_long
                for mono in resampler.resample(frame):
                    samples += mono.to_ndarray().tobytes()
    except (av.FFmpegError, ValueError) as error:
        raise source.error("read_recording_damaged") from error
    if not samples:
        raise source.error("read_no_sound")
    return np.frombuffer(samples, np.int16)
