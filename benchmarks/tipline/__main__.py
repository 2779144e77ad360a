"""python -m benchmarks.tipline [pictures] [speech] [chats] [pages]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.tipline import measures
from contrasta.readers.account import SPEECH_MODEL

wanted = sys.argv[1:] or ["pictures", "speech", "chats", "pages"]
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    if "pictures" in wanted:
        wrong, rate = measures.pictures(scratch)
        print(f"50 screenshots: {wrong:.2%} of characters wrong, {rate:.2f} a second")
    if "speech" in wanted:
        measures.speech(scratch, SPEECH_MODEL, 1)  # The first use downloads the model.
        wrong, seconds = measures.speech(scratch, SPEECH_MODEL)
        print(f"{SPEECH_MODEL}: {wrong:.1%} of characters wrong, {seconds:.1f} s a minute")
    for count in (5_000, 50_000) if "chats" in wanted else ():
        run = measures.chat(scratch, count)
        print(f"a chat of {len(run.reports):,}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")
    for workers in (1, 2) if "pages" in wanted else ():
        print(f"pages on {workers} core(s): {measures.pages(scratch, 1000, workers):.0f} a second")
