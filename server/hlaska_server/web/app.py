"""Builds the web app from the features in `routes/` and any that the caller adds."""

import importlib
import inspect
import mimetypes
import pkgutil
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from fastapi.staticfiles import StaticFiles
from xstatic.pkg import leaflet

from hlaska_server.web import errors, routes
from hlaska_server.web.access import Role, declared_roles
from hlaska_server.web.feature import Feature
from hlaska_server.web.gate import Gate
from hlaska_server.web.idempotency import Idempotency
from hlaska_server.web.invites import Invites
from hlaska_server.web.live import Live
from hlaska_server.web.request_context import Web

if TYPE_CHECKING:
    from hlaska_server.hq import Hq

# Windows takes these from its registry, where they are often wrong; browsers then refuse them.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def _discover() -> list[Feature]:
    names = [module.name for module in pkgutil.iter_modules(routes.__path__)]
    return [importlib.import_module(f"{routes.__name__}.{name}").feature for name in names]


def route_roles(features: Sequence[Feature]) -> dict[tuple[str, str], set[Role]]:
    """Who may use each method and path. A route that does not say stops the app from starting."""
    table = {}
    for feature in features:
        for route in iter_route_contexts(feature.router.routes):
            roles = declared_roles(route)
            if roles is None:
                raise TypeError(f"{route.path} declares no role: add dependencies=[allow(...)]")
            if not inspect.iscoroutinefunction(route.endpoint):
                raise TypeError(f"{route.path} must be `async def`: HQ lives on the loop's thread")
            for method in route.methods or ():
                table[method, str(route.path)] = roles
    return table


def create_app(hq: "Hq | None", *, extra: Sequence[Feature] = (), lan: bool = False) -> FastAPI:
    """`lan` says that the server listens beyond loopback. With no HQ, most features are off."""
    features = [*extra, *(each for each in _discover() if hq is not None or not each.needs_hq)]
    roles = route_roles(features)
    links = sorted((link for each in features for link in each.nav), key=lambda link: link.order)
    live = Live(view for each in features for view in each.views)
    if hq is not None:
        hq.listen(lambda *_: live.changed())

    # FastAPI's own documentation pages load from the internet, and check no role.
    app = FastAPI(title="Hláska", version=version("hlaska"), openapi_url=None)
    app.state.web = Web(
        hq,
        live,
        Invites(hq.folder / "invites.json" if hq is not None else None),
        features,
        [(link, set(link.only) or roles["GET", link.path]) for link in links],
        lan,
    )
    for feature in features:
        app.include_router(feature.router)
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.mount("/leaflet", StaticFiles(directory=leaflet.BASE_DIR))
    for kind in errors.HANDLED:
        app.add_exception_handler(kind, errors.refuse)
    app.add_middleware(Idempotency)
    app.add_middleware(Gate)
    return app
