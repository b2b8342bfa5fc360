"""HQ's pages, JSON API and live stream. This is what a module of routes needs."""

from hlaska_server.web.access import ANYONE, EVERY_ROLE, Role, Visitor, allow
from hlaska_server.web.app import create_app
from hlaska_server.web.feature import Feature, Nav, View
from hlaska_server.web.visit import Visit, Visiting

__all__ = [
    "ANYONE",
    "EVERY_ROLE",
    "Feature",
    "Nav",
    "Role",
    "View",
    "Visit",
    "Visiting",
    "Visitor",
    "allow",
    "create_app",
]
