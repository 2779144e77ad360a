"""Messages that are after the reader's money or accounts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from contrasta.document import Document, Message, Passage, Reason, Verdict, VerdictLabel
from contrasta.model.grams import bags_of
from contrasta.model.head import Bags
from contrasta.model.odds import probability
from contrasta.phases import Judge
from contrasta.text.sentences import sentences_of
from contrasta.veracity.classifier import Classifier
from contrasta.veracity.lookalikes import Link, imitated, is_of_a_state, links_in
from contrasta.veracity.scale import HIGH, MAX_LOG_ODDS, abstaining, log_odds, shift, verdict_of
from contrasta.veracity.tone import tone_vectors

NAME = "scams"
KINDS = ("credentials", "relative", "payment", "link", "prize", "returns")
LONGEST = 2000
"""Characters. A longer text is an article, in which a scam is at most told of."""

_IMITATION_LOG_ODDS = 4.0
_SUSPECT = log_odds(HIGH)


def features_of(texts: Sequence[str]) -> Bags:
    return bags_of([_with_plain_links(text) for text in texts])


def is_scam(verdict: Verdict) -> bool:
    return any(reason.message.code.startswith("scam_") for reason in verdict.reasons)


def imitations_in(text: str) -> list[tuple[Message, Passage]]:
    """The first link that borrows a known name, if there is one."""
    return [_imitation(link) for link in links_in(text) if imitated(link.host, link.domain)][:1]


@dataclass(frozen=True, slots=True)
class ScamJudge:
    """The verdict of `style`, but for a scam, however soberly that is written."""

    style: Judge
    classifier: Classifier
    """It gives the log-odds of a scam, those of a warning, and a logit for each of `KINDS`."""

    def __call__(self, documents: Sequence[Document]) -> list[Verdict]:
        verdicts = self.style(documents)
        short = {i: d for i, d in enumerate(documents) if len(d.text) <= LONGEST}
        if short:
            messages = list(short.values())
            tones = tone_vectors(messages, self.classifier.width)
            logits = self.classifier(features_of([d.text for d in messages]), tones)
            for i, row in zip(short, logits.tolist(), strict=True):
                verdicts[i] = self._weighed(documents[i], row, verdicts[i])
        return verdicts

    def _weighed(self, document: Document, logits: list[float], style: Verdict) -> Verdict:
        """An address alone is not enough: a town's newspaper can share its name with a bank."""
        scam, warning, *kinds = logits
        may_tip = warning < 0 and scam + _IMITATION_LOG_ODDS >= _SUSPECT
        seen = imitations_in(document.text) if may_tip else []
        total = scam + _IMITATION_LOG_ODDS * len(seen)
        if total < _SUSPECT:
            if warning > 0 and style.label is VerdictLabel.LIKELY_FAKE:
                why = Reason(Message("genre_warning"), shift(style.p_fake or 0.0, 0.5))
                return abstaining(0.5, why, style.reasons)
            return style
        kind = kinds.index(max(kinds))
        if KINDS[kind] == "link" and _leads_to_a_state(document.text):
            return style
        if scam >= _SUSPECT:
            seen.append(self._request(document, kind))
        # What made style lenient, such as a sober tone, is how a scam works.
        before = max(log_odds(style.p_fake or 0.5), 0)
        kept = [reason for reason in style.reasons if before and reason.weight]
        after = max(before, min(total, MAX_LOG_ODDS))
        share = round((after - before) / len(seen), 3)
        reasons = [Reason(message, share, (passage,)) for message, passage in seen]
        return verdict_of(probability(after), [*reasons, *kept])

    def _request(self, document: Document, kind: int) -> tuple[Message, Passage]:
        sentences = document.sentences or sentences_of(document.text)
        logits = self.classifier.quick(features_of([s.of(document.text) for s in sentences]))
        best = sentences[int(np.argmax(logits[:, 0] + logits[:, 2 + kind]))]
        return Message(f"scam_{KINDS[kind]}"), Passage(best.start, best.end)


def _imitation(link: Link) -> tuple[Message, Passage]:
    values = {"name": imitated(link.host, link.domain), "domain": link.domain}
    return Message("scam_imitation", values), link.passage


def _leads_to_a_state(text: str) -> bool:
    """Whether every address in it is a public body's, even one that is tucked into another."""
    tucked = re.sub(r"[/=?#]", " ", unquote(text).replace("[.]", "."))
    links = [*links_in(text), *links_in(tucked.lower())]
    return bool(links) and all(is_of_a_state(link.domain) for link in links)


def _with_plain_links(text: str) -> str:
    """Each link as a sign and the words of its host. Its path and its scheme tell nothing."""
    for link in reversed(list(links_in(text))):
        words = re.sub(r"^www\.|[.-]", " ", link.host)
        text = f"{text[: link.passage.start]} 🔗 {words} {text[link.passage.end :]}"
    return text
