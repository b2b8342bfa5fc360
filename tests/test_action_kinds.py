"""Step 1 of adding an action. It reads the source, as a missing kind stops every import."""

import re

from hlaska_core import records
from support.native import ROOT


def test_every_kind_that_the_code_uses_is_named():
    used = {
        name
        for folder in ("firmware", "server")
        for path in (ROOT / folder).rglob("*.py")
        for name in re.findall(r"\brecords\.([A-Z_]+)\b", path.read_text("utf-8"))
    }
    missing = [name for name in sorted(used) if not hasattr(records, name)]
    assert "PAYOUT" in used and not missing, f"step 1: name {missing} in hlaska_core/records.py"
