"""Grouping of near-copies, on real posts and articles."""

import random

from contrasta import Report, read
from contrasta.desk import items
from contrasta.desk.database import Database
from contrasta.document import Article, Verdict, VerdictLabel


def groups_of(texts, path):
    verdict = Verdict(VerdictLabel.UNCERTAIN, 0.5)
    with Database(path).writing() as db:
        for article in map(Article, texts):
            items.add(db, Report(article, article.content, verdict=verdict), "", 0)
        return [group for (group,) in db.execute("SELECT group_id FROM desk_items ORDER BY id")]


def forwarded(text, chance):
    """A copy with a new opening and link, in capitals, and with one word in twenty gone."""
    kept = (word for word in text.split() if chance.random() > 0.05)
    return f"🚨 Pásalo: {' '.join(kept).upper()} https://x.example/{chance.randrange(999)}"


def test_forwarded_posts_join_their_originals(data, tmp_path):
    posts = [post.content for post in read(data / "matching/posts.jsonl")]
    chance = random.Random(0)
    groups = groups_of([*posts, *(forwarded(post, chance) for post in posts)], tmp_path / "a.db")
    joined = sum(a == b for a, b in zip(groups[: len(posts)], groups[len(posts) :], strict=True))
    print(f"{joined} of {len(posts)}")
    assert joined / len(posts) >= 0.9


def test_different_articles_on_the_same_stories_stay_apart(data, tmp_path):
    articles = [article.content for article in read(data / "fakedes/train.xlsx")]
    groups = groups_of(articles, tmp_path / "a.db")
    print(f"{len(set(groups))} groups of {len(articles)}")
    assert len(set(groups)) / len(articles) >= 0.99
