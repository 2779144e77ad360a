"""Any error as an answer: its status, and its reason in the reader's language."""

import logging
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException
from starlette.routing import compile_path

from contrasta.desk.faults import tell
from contrasta.desk.refusal import Refusal
from contrasta.errors import InputError
from contrasta.messages import Language, translate
from contrasta.web.context import language_of
from contrasta.web.templating import page
from contrasta.writers.json import encode

_log = logging.getLogger(__name__)

REFUSALS = {
    "refused_host": 400,
    "refused_password": 401,
    "refused_signed_out": 401,
    "refused_cross_site": 403,
    "refused_other_reviewer": 403,
    "refused_not_found": 404,
    "refused_not_reviewed": 404,
    "refused_narrative_gone": 404,
    "refused_narrative_rated": 409,
    "refused_narrative_taken": 409,
    "refused_conflict": 409,
    "refused_conflict_named": 409,
    "refused_rating_changed": 409,
    "refused_fact_check_changed": 409,
    "refused_same_file": 409,
    "refused_attempts": 429,
    "refused_uploads_waiting": 429,
    "refused_busy": 503,
    "refused_disk_full": 503,
}
"""The status of each refusal. Any other is 422."""

_HTTP_ERRORS = {404: "refused_not_found", 405: "refused_method", 413: "refused_too_large"}
_FAULTS = {
    "invalid_missing": ("missing", "string_too_short"),
    "invalid_long": ("string_too_long",),
    "invalid_low": ("greater_than_equal",),
    "invalid_high": ("less_than",),
    "invalid_choice": ("enum", "literal_error"),
    "invalid_number": ("int_",),
    "invalid_date": ("date_",),
    "invalid_unicode": ("string_unicode",),
    "invalid_text": ("string_",),
    "invalid_object": ("dict_", "model_"),
    "refused_unreadable": ("json_invalid",),
}
"""Each message, with how the names of the Pydantic errors that it words begin."""


def refuse(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    # The router knows one method of a path, and takes `/api/feeds/refresh` for a feed's id.
    if isinstance(error, HTTPException | RequestValidationError):
        methods = _methods(request)
        if methods and request.method not in methods:
            error = HTTPException(405, headers={"Allow": ", ".join(methods)})
    status, reason = _explain(request, error)
    if request.method == "GET" and not path.startswith(("/api/", "/openapi")):
        if status != 401:
            return page(request, "problem.html", status, reason=reason)
        here = f"{path}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
        query = "" if here == "/" else f"?{urlencode({'next': here})}"
        return RedirectResponse(f"/sign-in{query}", 303)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if status in (429, 503):
        headers["Retry-After"] = "60" if status == 429 else "2"
    elif status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(encode({"error": reason}), status, headers, "application/json")


def _methods(request: Request) -> list[str]:
    """Those that the API documents for this path."""
    paths, path = request.app.openapi()["paths"], request.scope["path"]
    fitting = (paths[known] for known in paths if compile_path(known)[0].match(path))
    methods = [method.upper() for method in paths.get(path) or next(fitting, ())]
    return [*methods, "HEAD"] if "GET" in methods else methods


def _explain(request: Request, error: Exception) -> tuple[int, str]:
    language = language_of(request)
    match error:
        case Refusal():
            return REFUSALS.get(error.message.code, 422), tell(error.message, language)
        case InputError():
            return 422, translate("failure", language, error=tell(error, language))
        case RequestValidationError():
            return 422, " ".join(dict.fromkeys(_fault(e, language) for e in error.errors()[:5]))
        case HTTPException():
            code = _HTTP_ERRORS.get(error.status_code, "refused_unreadable")
            return error.status_code, translate(code, language, limit=error.detail)
        case _:
            _log.error("%s", error)
            return 503, translate("refused_server", language, cause=tell(error, language))


def _fault(fault: Mapping[str, Any], language: Language) -> str:
    code = next((c for c in _FAULTS if fault["type"].startswith(_FAULTS[c])), "invalid_value")
    values = dict(fault.get("ctx", {}), field=fault["loc"][:2][-1])
    values["expected"] = values.get("expected", "").replace("' or '", "', '")
    return translate(code, language, **values)
