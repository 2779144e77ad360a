import io
import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta import ContrastaError, Failure, render
from contrasta.writers import write
from contrasta.writers.json import SCHEMA, from_dict, to_dict

VALIDATOR = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text()))


def test_a_report_follows_the_contract(report):
    data = json.loads(render(report, "jsonl", "en"))
    assert (data["format_version"], data["id"]) == (2, "007")
    assert data["text"].startswith("Alerta en Valdecierzo\n🚨 Unos")
    assert data["verdict"] == {
        "label": "likely_fake",
        "basis": "evidence",
        "p_fake": 0.91,
        "p_style": None,
        "style_label": None,
        "reasons": [
            {
                "code": "corrected",
                "values": {},
                "text": "Corrected by a person",
                "weight": 1.5,
                "passages": [{"start": 29, "end": 43}],
                "from_evidence": False,
            }
        ],
    }
    assert data["parts"][0] == {"label": "HEADLINE", "start": 0, "end": 21}
    assert data["spans"][1] == {
        "label": "WHO",
        "start": 24,
        "end": 37,
        "part": "LEAD",
        "wording": "unreliable",
        "veracity": "unknown",
    }
    assert data["quotes"] == [{"start": 88, "end": 98, "stance": "agrees"}]
    (match,) = data["matches"]
    assert (match["relation"], match["score"]) == ("repeats", 0.93)
    assert (match["fact_check"]["rating"], match["fact_check"]["veracity"]) == ("Bulo", "false")


def test_a_failure_has_an_id_and_an_error():
    assert json.loads(render(Failure("3", "no text"), "jsonl")) == {"id": "3", "error": "no text"}


def test_the_schema_accepts_every_kind_of_result(report, checker):
    VALIDATOR.check_schema(VALIDATOR.schema)
    checked = checker.check_many([report.text, "This text is in English, and so is not assessed."])
    for result in (report, Failure("3", "no text", {"a": "b"}), *checked):
        VALIDATOR.validate(json.loads(render(result, "json")))


def test_the_schema_describes_every_field_and_refuses_a_missing_probability(report):
    data = to_dict(report)
    assert data.keys() == VALIDATOR.schema["$defs"]["report"]["properties"].keys()
    data["verdict"]["p_fake"] = None
    assert not VALIDATOR.is_valid(data)


def test_a_result_comes_back_from_json_unchanged(report):
    for result in (report, Failure("3", "no text", {"a": "b"})):
        assert from_dict(json.loads(render(result, "json"))) == result


@given(text=st.text(), headline=st.text(), subtitle=st.text())
def test_any_text_is_one_line_and_comes_back(bare, text, headline, subtitle):
    report = bare(text, headline=headline, subtitle=subtitle)
    (line,) = render(report, "jsonl").splitlines()
    assert from_dict(json.loads(line)) == report


@pytest.mark.parametrize("count", [0, 2, 3])
def test_json_is_an_array_unless_there_is_one_result(report, count):
    stream = io.BytesIO()
    write([report] * count, stream, "json")
    assert json.loads(stream.getvalue()) == [to_dict(report)] * count


@pytest.mark.parametrize(("cites", "label"), [(False, "no_red_flags"), (True, "likely_true")])
def test_a_report_of_format_1_is_true_only_on_evidence(report, cites, label):
    data = to_dict(report) | {"format_version": 1}
    del data["verdict"]["basis"], data["verdict"]["style_label"], data["advice"], data["turns"]
    data["verdict"]["label"], data["verdict"]["reasons"][0]["from_evidence"] = "likely_true", cites
    assert from_dict(data).verdict.label == label


def test_a_newer_format_is_refused(report):
    with pytest.raises(ContrastaError, match="upgrade"):
        from_dict(to_dict(report) | {"format_version": 3})


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("pdf",), "not a format"), (("xlsx",), "not text"), (("text", "fr"), "not a language")],
)
def test_render_names_what_it_cannot_do(report, options, cause):
    with pytest.raises(ContrastaError, match=cause):
        render(report, *options)
