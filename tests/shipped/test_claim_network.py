import numpy as np
from sklearn.metrics import roc_auc_score

from contrasta.lab.shipped.claim_network import Text, fit_network
from contrasta.model.pooling import Pooling


def test_the_saved_pooling_finds_the_sentence_that_earned_a_label(tmp_path):
    """One word of a worthy text's second sentence stands out, in states that are far from zero."""
    rng = np.random.default_rng(0)
    texts = []
    for worthy in [True, False] * 800:
        states = rng.normal(50, 5, (2, 6, 8)).astype(np.float16)
        states[1, 3, 0] += 40 * worthy
        texts.append(Text(list(states), rng.normal(3, 0.1, (2, 1)), worthy, 1.0, 0))
    fitted = fit_network(texts[:-100])
    fitted.pooling.save(tmp_path)
    pooling = Pooling.load(tmp_path)
    rows = [
        np.append(measures, pooling(states.astype(np.float32)))
        for text in texts[-100:]
        for states, measures in zip(text.states, text.measures, strict=True)
    ]
    logits, earned = rows @ fitted.slopes + fitted.bias, np.tile([False, True, False, False], 50)
    assert roc_auc_score(earned, logits) > 0.95
    assert np.median(logits[~earned]) < 0 < np.median(logits[earned])
