"""Turns whatever goes wrong into one line: `{"detail": ...}` for a script, a page for a person."""

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from hlaska_server.problem import Problem
from hlaska_server.web.visit import Visit, visit_of

HANDLED = (Problem, HTTPException, RequestValidationError, Exception)


def _explain(visit: Visit, error: Exception) -> tuple[int, str]:
    if isinstance(error, Problem):
        say = getattr(error, "say", None)  # Some problems know both languages.
        return getattr(error, "status", 400), say(visit.language) if say else str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(str(part) for part in first["loc"][1:] or first["loc"])
        return 422, visit.t("common.error.invalid", field=field, why=first["msg"])
    if isinstance(error, HTTPException):
        unknown = error.detail == "Not Found"
        return error.status_code, visit.t("common.error.not_found") if unknown else error.detail
    return 500, visit.t("common.error.failed")


async def refuse(request: Request, error: Exception) -> Response:
    visit = await visit_of(request)
    status, detail = _explain(visit, error)
    detail = detail.encode(errors="replace").decode()  # JSON input can hold lone surrogates.
    if "text/html" in request.headers.get("accept", "") and not visit.path.startswith("/api/"):
        return visit.page("error.html", status=status, detail=detail)
    return JSONResponse({"detail": detail}, status)
