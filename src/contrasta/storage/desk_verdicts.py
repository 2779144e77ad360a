"""The step that takes `likely_true` from the desk's items that only style had cleared."""

import sqlite3

# The queue's order is by kind, two points apart, and `no_red_flags` has joined the kinds.
_CHANGES = """
ALTER TABLE desk_items ADD basis TEXT NOT NULL DEFAULT 'style';
ALTER TABLE desk_items ADD shown_as TEXT NOT NULL DEFAULT '';
UPDATE desk_items SET basis = 'evidence' WHERE kind = 'hoax' OR id IN (
    SELECT item FROM desk_reports, json_each(report, '$.verdict.reasons')
    WHERE json_extract(value, '$.code') IN ('fact_check_true', 'fact_check_conflict')
);
UPDATE desk_items SET (kind, verdict) = ('no_red_flags', 'no_red_flags')
    WHERE kind = 'likely_true' AND basis = 'style';
UPDATE desk_items SET urgency = urgency - 2 WHERE kind IN ('likely_true', 'not_assessed');
UPDATE desk_items SET shown_as = iif(kind = 'likely_fake', 'suspect', verdict)
"""


def tell_style_from_evidence(connection: sqlite3.Connection) -> None:
    """It reads the citations in the reports, so it comes before the step that takes them out."""
    for statement in _CHANGES.split(";"):
        connection.execute(statement)
