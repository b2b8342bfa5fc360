"""/openapi.json describes the state and the events, and what HQ sends keeps to that."""

import json
import shutil

import pytest
from jsonschema import Draft202012Validator

from hlaska_server.hq import Hq
from hlaska_server.web import create_app
from support.native import ROOT
from support.web import serving

EVERY_KIND = ROOT / "tests/formats/v1-every-kind"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    shutil.unpack_archive(EVERY_KIND / "backup.zip", folder)
    now = json.loads((EVERY_KIND / "expected.json").read_text("utf-8"))["now"]
    with serving(lambda: create_app(Hq(folder, lambda: now * 1000))) as served:
        yield served


def validator(served, path):
    """It also refuses a field that the schema does not name."""
    document = served.client().get("/openapi.json").json()
    for shape in document["components"]["schemas"].values():
        if "properties" in shape:
            shape["additionalProperties"] = False
    answer = document["paths"][path]["get"]["responses"]["200"]
    return Draft202012Validator(answer["content"]["application/json"]["schema"] | document)


@pytest.mark.parametrize("visitor", [(), ("cp",), ("king", "elves"), ("board",)])
@pytest.mark.parametrize("path", ["/api/state", "/api/feed"])
def test_every_role_gets_what_the_schema_says(served, path, visitor):
    answer = served.client(*visitor).get(path, params={"limit": 1000}).json()
    assert len(answer) > 10
    validator(served, path).validate(answer)


def test_the_todo_list_keeps_to_its_schema(served):
    tasks = served.client().get("/api/todo").json()
    assert tasks
    validator(served, "/api/todo").validate(tasks)


def test_the_schema_refuses_another_shape(served):
    state = served.client().get("/api/state").json()
    state["villages"]["troskov"]["siege"]["overdue"] = "soon"
    assert not validator(served, "/api/state").is_valid(state)
