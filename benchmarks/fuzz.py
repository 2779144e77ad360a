"""Fuzz a parser with atheris: `python -m benchmarks.fuzz chats|claim-review [SECONDS]`.

Any exception but an `InputError` is a fault, and so is an input that takes five seconds.
"""

import io
import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["contrasta"]):
    from contrasta.errors import InputError
    from contrasta.evidence.importing import read_fact_checks
    from contrasta.readers import meta, read_upload, telegram, whatsapp, x_archive  # noqa: F401
    from contrasta.readers.source import open_source

_REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "El ajo cura",
    "url": "https://lupa.example/ajo",
    "datePublished": "2026-03-12",
    "author": {"@id": "#lupa"},
    "reviewRating": {"ratingValue": 1, "bestRating": "5", "alternateName": "Falso"},
    "itemReviewed": {"@type": "Claim", "appearance": [{"url": "https://a.example/1"}]},
}
_SENT = {"id": 1, "date": "2026-03-12T09:10:00", "from": "Ana", "photo": "photos/a.jpg"}
SEEDS = {
    "chats": [
        "12/3/26, 9:10 - +34 600 11 22 33: Hola\nadiós @34600112233\n13/3/26, 9:11 - Eva salió",
        "\u200e[12/3/26, 9:10:05\u202fp. m.] Ana: Mira \u200e<adjunto: 1-PHOTO.jpg>\r\n",
        "[9:10, 12/3/2026] Ana: a.pdf (archivo adjunto)\n[9:11, 12/3/2026] Ana: <Media omitted>",
        json.dumps(
            {"type": "bot_chat", "id": 5, "messages": [_SENT | {"text": ["a", {"text": "b"}]}]}
        ),
        '{"participants":[],"messages":[{"sender_name":"Ana","timestamp_ms":1,"content":"\\u00c3"}]}',
        'window.YTD.tweets.part0 = [{"tweet":{"id":"1","full_text":"a","urls":[{"url":"a"}]}}]',
        '<html><div class="history"><div class="message default" id="message2"><div class="body">'
        '<div class="from_name">Ana</div><div class="text">Hola</div></div></div></div>',
    ],
    "claim-review": [
        json.dumps(_REVIEW),
        json.dumps({"@graph": [{"@id": "#lupa", "name": "La Lupa"}, _REVIEW]}),
        json.dumps({"dataFeedElement": [{"item": [_REVIEW]}]}),
        json.dumps({"claims": [{"text": "a", "claimReview": [{"url": "https://a.example"}]}]}),
        f'<html><script type="application/ld+json">{json.dumps(_REVIEW)}</script>',
        '<html><div itemscope itemtype="https://schema.org/ClaimReview">'
        '<q itemprop="claimReviewed">Ajo</q>'
        '<a itemprop="url" href="https://a.example/1">a</a></div>',
    ],
}


def chats(data: bytes) -> None:
    list(read_upload(data, "chat.txt").found)


def claim_review(data: bytes) -> None:
    with suppress(InputError), open_source(io.BytesIO(data), "reviews") as source:
        list(read_fact_checks(source))


def main(target: str, seconds: str = "60") -> None:
    corpus = tempfile.mkdtemp(prefix="contrasta-fuzz-")
    for number, seed in enumerate(SEEDS[target]):
        Path(corpus, str(number)).write_bytes(seed.encode())
    options = [f"-max_total_time={seconds}", "-timeout=5", f"-artifact_prefix={corpus}/"]
    atheris.Setup([target, corpus, *options], chats if target == "chats" else claim_review)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
