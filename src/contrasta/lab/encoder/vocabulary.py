"""Cuts a multilingual vocabulary down to one language, which is most of the model's size."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer

_MAX_PIECES = 40_000
_RUNTIME_TOKENS = 512
_SYMBOL_OR_LATIN = re.compile("▁?[\x00-\u024f\u2000-\u2bff\U0001f000-\U0001faff]")


def prune(tokenizer: Tokenizer, texts: Sequence[str]) -> tuple[Tokenizer, list[int]]:
    """A smaller tokenizer, and for each of its ids the id that it had before.

    It keeps every piece that `texts` use and single characters, so that any name or emoji can
    be spelled, and fills the rest with the commonest pieces that look like the language.
    Only Unigram vocabularies are cut: the multilingual ones, which need it.
    """
    spec = json.loads(tokenizer.to_str())
    kept = list(range(tokenizer.get_vocab_size()))
    if spec["model"]["type"] == "Unigram":
        pieces = spec["model"]["vocab"]
        used = {piece for encoding in tokenizer.encode_batch(list(texts)) for piece in encoding.ids}
        used |= {spec["model"]["unk_id"], *(token["id"] for token in spec["added_tokens"])}
        used |= {i for i, (piece, _) in enumerate(pieces) if _SYMBOL_OR_LATIN.fullmatch(piece)}
        spare = _likely_pieces(pieces, texts)
        kept = sorted(
            used.union([i for i in spare if i not in used][: max(0, _MAX_PIECES - len(used))])
        )
        new_id = {old: new for new, old in enumerate(kept)}
        spec["model"]["vocab"] = [pieces[old] for old in kept]
        spec["model"]["unk_id"] = new_id[spec["model"]["unk_id"]]
        for token in spec["added_tokens"]:
            token["id"] = new_id[token["id"]]
        for token in spec["post_processor"]["special_tokens"].values():
            token["ids"] = [new_id[old] for old in token["ids"]]
    pruned = Tokenizer.from_str(json.dumps(spec))
    pruned.enable_truncation(_RUNTIME_TOKENS)
    return pruned, kept


def _likely_pieces(pieces: Sequence[tuple[str, float]], texts: Sequence[str]) -> list[int]:
    """Pieces made only of four-letter runs that the texts have, commonest first."""

    def runs(word: str) -> list[str]:
        return [word[start : start + 4] for start in range(max(1, len(word) - 3))]

    cased = any(text != text.lower() for text in texts)
    words = {"▁" + word for text in texts for word in text.lower().split()}
    seen = Counter(run for word in words for run in runs(word))
    likely = [
        i
        for i, (piece, _) in enumerate(pieces)
        if all(seen[run] > 1 for run in runs(piece.lower() if cased else piece))
    ]
    return sorted(likely, key=lambda i: -pieces[i][1])
