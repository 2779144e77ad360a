"""Whether the `media` extra, which reads pictures and speech, is installed."""

from importlib.util import find_spec

from contrasta.errors import MissingExtraError

_PACKAGES = ("PIL", "av", "faster_whisper", "pi_heif", "rapidocr")


def has_media() -> bool:
    return all(map(find_spec, _PACKAGES))


def require_media(feature: str) -> None:
    if not has_media():
        raise MissingExtraError(feature, "media")
