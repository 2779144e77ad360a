"""Plain text: folding, terms, sentences and language."""
