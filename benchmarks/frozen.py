"""The shipped models on their frozen sets: `python -m benchmarks.frozen DATA [NAME...]`."""

from pathlib import Path

from benchmarks.figures import parser_for, publish
from contrasta.lab.matcher import measures as matcher
from contrasta.lab.narratives import measures as narratives
from contrasta.lab.shipped import measures as model

MEASURES = {"matcher": matcher.measure, "narratives": narratives.measure, "model": model.measure}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {' '.join(MEASURES)}")
    options = parser.parse_args()
    if unknown := set(options.names) - MEASURES.keys():
        parser.error(f"{min(unknown)} is none of {', '.join(MEASURES)}")
    for name in options.names or MEASURES:
        publish(name, MEASURES[name](options.data), options.record)


if __name__ == "__main__":
    main()
