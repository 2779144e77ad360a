"""Training of the span encoder: a large teacher, distilled into a small student."""
