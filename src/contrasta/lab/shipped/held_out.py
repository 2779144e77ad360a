"""A model's figures, through `Checker`, on texts that shaped neither it nor any choice."""

from collections.abc import Iterable, Sequence

from contrasta.checker import Checker
from contrasta.document import Report, VerdictLabel
from contrasta.lab import metrics, scoring
from contrasta.lab.evaluation import predict
from contrasta.lab.scoring import Scores
from contrasta.lab.shipped.data import SHORT, Data, bucket
from contrasta.lab.shipped.post_data import Posts, framed
from contrasta.lab.shipped.posts import Marked
from contrasta.phases import Model

HOAXES = "Hoaxes, many from chats"
CHECKED_POSTS = "Fact-checked posts"
DENIED = "The same posts, behind a model-written denial"
WRITTEN_HOAXES = "Model-written hoaxes"
SCAMS = "Model-written scams"
SENTENCES = "Politicians' sentences with nothing to check"
POLITICIANS = "Politicians' posts with nothing to check"
DIPLOMATS = "Diplomats' ordinary posts"
REPLIES = "Users' ordinary posts"
REVIEWS = "Fact-check articles"
WARNINGS = "Model-written warnings about scams"
HONEST = "Model-written chats, notices, opinions, news and others"

_UNSEEN_PERCENT = 50


def article_scores(model: Model, data: Data) -> dict[str, dict[str, Scores]]:
    """Half of RUN-AS and of Zules guided the design, and is left out."""
    tests = {
        name: [e for e in examples if name == SHORT or bucket(e) < _UNSEEN_PERCENT]
        for name, examples in data.validation.items()
    }
    return {
        name: {
            mode: _shown(scoring.score_verdicts(gold, predict(model, gold, quick=mode == "quick")))
            for mode in ("full", "quick")
        }
        for name, gold in tests.items()
    }


def post_scores(model: Model, frozen: Posts) -> Scores:
    """The share of each kind of text that is `likely_fake`, and how well claims are found."""
    full, quick = (Checker(model, quick=quick, matcher=list) for quick in (False, True))
    marked = {SENTENCES: frozen.transcripts, POLITICIANS: frozen.politicians}
    kinds = {
        HOAXES: frozen.hoaxes,
        CHECKED_POSTS: frozen.checked_posts,
        DENIED: framed(frozen.checked_posts, "denial"),
        WRITTEN_HOAXES: frozen.written_hoaxes,
        SCAMS: [text for texts in frozen.scams.values() for text in texts],
        **{name: [text for text, worthy in rows if not worthy] for name, rows in marked.items()},
        DIPLOMATS: frozen.diplomats,
        REPLIES: frozen.replies,
        REVIEWS: frozen.reviews,
        WARNINGS: frozen.honest["warning"],
        HONEST: [t for kind, texts in frozen.honest.items() if kind != "warning" for t in texts],
    }
    claims, accused = {}, {}
    for name, texts in kinds.items():
        reports = list(full.check_many(texts))
        accused[name] = {
            "count": len(texts),
            "full": _accused(reports),
            "quick": _accused(quick.check_many(texts)),
        }
        if name in marked:
            claims[name] = _claim_scores(full, marked[name], reports)
    return {"accused": accused, "claims": claims}


def _shown(scores: Scores) -> Scores:
    two_way = ("macro_f1", "macro_f1_interval", "auc", "calibration_error")
    three_way = ("true_called_likely_fake", "decided", "accuracy_where_decided")
    return {
        "count": scores["articles"],
        **{name: scores[name] for name in two_way},
        **{name: scores["three_way"][name] for name in three_way},
    }


def _accused(reports: Iterable[Report]) -> float:
    labels = [report.verdict.label for report in reports]
    return labels.count(VerdictLabel.LIKELY_FAKE) / len(labels)


def _claim_scores(checker: Checker, marked: Sequence[Marked], unworthy: list[Report]) -> Scores:
    """A text counts as found if its report has any claim."""
    worthy = [text for text, is_worthy in marked if is_worthy]
    right = sum(bool(report.claims) for report in checker.check_many(worthy))
    found = right + sum(bool(report.claims) for report in unworthy)
    return {
        "count": len(marked),
        "precision": float(metrics.ratio(right, found)),
        "recall": right / len(worthy),
        "f1": 2 * right / (found + len(worthy)),
    }
