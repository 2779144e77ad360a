"""What the OpenAPI document cannot learn from the routes: sign-in, the language and the report."""

import json
from typing import Any

from contrasta.messages import LANGUAGES
from contrasta.web.guard import OPEN_PATHS, Access
from contrasta.writers.json import SCHEMA

Json = dict[str, Any]

_TOKEN = {"type": "http", "scheme": "bearer", "description": "From `POST /api/session`."}
_LANGUAGE = {
    "name": "language",
    "in": "query",
    "required": False,
    "schema": {"type": "string", "description": f"`{'` or `'.join(LANGUAGES)}`."},
}


def completed(document: Json, access: Access) -> Json:
    report = json.loads(SCHEMA.read_bytes())["$defs"]
    document["components"]["schemas"] |= {_name(name): report[name] for name in report}
    document["components"]["securitySchemes"] = {"token": _TOKEN}
    document["security"] = [{"token": []}] if access.needs_sign_in else [{"token": []}, {}]
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation.setdefault("parameters", []).append(_LANGUAGE)
            if path in OPEN_PATHS:
                operation["security"] = []
    linked: Json = json.loads(json.dumps(document), object_hook=_linked)
    return linked


def _linked(node: Json) -> Json:
    """The report's definitions have moved to the document's components."""
    if node.pop("x-report", False):
        node["$ref"] = "#/$defs/report"
    if str(node.get("$ref")).startswith("#/$defs/"):
        node["$ref"] = f"#/components/schemas/{_name(node['$ref'].removeprefix('#/$defs/'))}"
    return node


def _name(definition: str) -> str:
    return "Report" if definition == "report" else f"Report.{definition}"
