"""Pictures, speech and long chats, through the command: `python -m benchmarks.tipline`."""

import tempfile
from pathlib import Path

from benchmarks.figures import parser_for, publish
from benchmarks.tipline import measures
from contrasta.defaults import SPEECH_MODEL

SCREENSHOTS, CHATS = 50, (5_000, 50_000)

options = parser_for(__doc__).parse_args()
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    misread, rate = measures.pictures(scratch, SCREENSHOTS)
    measures.speech(scratch, SPEECH_MODEL, 1)  # The first use downloads the model.
    misheard, seconds = measures.speech(scratch, SPEECH_MODEL)
    chats = [measures.chat(scratch, count) for count in CHATS]
figures = {
    "pictures": {"count": SCREENSHOTS, "wrong": misread, "rate": rate},
    "speech": {"wrong": misheard, "seconds_a_minute": seconds},
    "chats": [
        {"count": len(run.reports), "seconds": run.seconds, "megabytes": run.megabytes}
        for run in chats
    ],
}
publish("tipline", figures, options.record)
