"""The secrets behind the QR codes that phones join by.

They live in a file of their own, not in the log, so that no history or export can carry them.
"""

import hmac
import secrets
from pathlib import Path

from pydantic import BaseModel, ValidationError

from hlaska_server import whole_file
from hlaska_server.texts.problem import Problem
from hlaska_server.web.access import Role, Visitor


class _Invite(BaseModel):
    role: Role
    nation: str | None
    secret: str


class _InviteFile(BaseModel):
    version: int = 1
    invites: list[_Invite] = []


class Invites:
    """One secret per role and nation. With no path they last until the program ends."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._secrets: dict[Visitor, str] = {}
        if path is not None and path.exists():
            try:
                stored = _InviteFile.model_validate_json(path.read_bytes())
            except ValidationError:
                raise Problem("phones.damaged", path=path) from None
            self._secrets = {Visitor(i.role, i.nation): i.secret for i in stored.invites}

    def secret(self, visitor: Visitor) -> str:
        if visitor not in self._secrets:
            self.renew(visitor)
        return self._secrets[visitor]

    def renew(self, visitor: Visitor) -> None:
        """Shuts out every phone that joined by the old code."""
        renewed = {**self._secrets, visitor: secrets.token_urlsafe(16)}
        if self._path is not None:
            invites = [_Invite(role=v.role, nation=v.nation, secret=s) for v, s in renewed.items()]
            whole_file.write(self._path, _InviteFile(invites=invites).model_dump_json().encode())
        self._secrets = renewed

    def holder(self, secret: str) -> Visitor | None:
        offered = secret.encode(errors="replace")
        for visitor, known in self._secrets.items():
            if hmac.compare_digest(known.encode(), offered):
                return visitor
        return None
