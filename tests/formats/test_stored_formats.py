"""What each released version stored must open whole. The keys in these files are test keys."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from hlaska_core import bulletin, frame, report
from hlaska_node.box import Box
from hlaska_node.storage import journal
from hlaska_server.ending import export
from hlaska_server.hq import Hq
from hlaska_sim.forest.stores import MemoryStore


def folders_with(name):
    found = sorted(path.parent for path in Path(__file__).parent.glob(f"v*/{name}"))
    return pytest.mark.parametrize("version", found, ids=lambda path: path.name)


every_game, with_boxes = folders_with("backup.zip"), folders_with("cave")
EVERY_KIND = Path(__file__).with_name("v1-every-kind")


@pytest.fixture
def expected(version):
    return json.loads((version / "expected.json").read_text("utf-8"))


@pytest.fixture
def hq(version, expected, tmp_path):
    """A backup is a game folder in a zip file."""
    shutil.unpack_archive(version / "backup.zip", tmp_path)
    with closing(Hq(tmp_path, lambda: expected["now"] * 1000)) as hq:
        yield hq


def flash_of(folder):
    return MemoryStore({path.name: path.read_bytes() for path in folder.iterdir()})


def within(found, wanted):
    """`found`, less the fields that have been added since."""
    if isinstance(wanted, dict):
        return {key: within(found[key], value) for key, value in wanted.items()}
    if isinstance(wanted, list):
        return [within(*pair) for pair in zip(found, wanted, strict=True)]
    return found


@every_game
def test_the_game_folder_gives_the_same_state(hq, expected):
    assert within(hq.state(), expected["state"]) == expected["state"]


@with_boxes
def test_a_box_goes_on_from_its_files_and_reads_the_card(version, expected):
    class Clock:
        def read(self):
            return expected["now"]

    box = Box(flash_of(version / "cave"), Clock(), bytes, 0)
    assert (box.ledger.settings.dungeon_xp, len(box.ledger.state.inside())) == (7, 2)
    box.card(0, *(bytes.fromhex(expected["card"][part]) for part in ("uid", "data")))
    assert box.screen(0).title == "Lísiel"


@with_boxes
def test_the_journals_give_hq_the_one_record_that_it_lacked(version, hq):
    journals = journal.read_all(flash_of(version / "cave")) | journal.read_all(
        flash_of(version / "troskov")
    )
    assert [hq.take_journal(box, records) for box, records in journals.items()] == [1, 0]
    assert hq.state()["dungeons"]["cave"]["inside"] == ["elves-1", "humans-1"]
    assert "clashing" not in hq.state()["refused"]


@with_boxes
def test_a_report_and_a_bulletin_from_the_air_still_read(hq, expected):
    channel = frame.Channel(*hq.keys.channel)
    header, _, payload = frame.unseal(channel, bytes.fromhex(expected["report"]))
    key = hq.keys.box(header.sender)
    assert report.decode(key, hq.run.id, header.sender, header.packet_id, payload).first > 50
    _, _, payload = frame.unseal(channel, bytes.fromhex(expected["bulletin"]))
    assert bulletin.decode(hq.keys.bulletins, hq.run.id, payload).epoch == hq.run.epoch


@pytest.mark.parametrize("version", [EVERY_KIND])
def test_every_kind_of_record_and_entry_reads_as_it_did(hq, expected):
    rows = hq.store.log.every_row()
    kinds = {row.record().kind for row in rows if row.kind == "record"}
    kinds |= {row.data()["record"][0] for row in rows if row.kind == "entry"}
    assert kinds == {*range(23), *range(24, 28), *range(63, 77)}
    assert within(hq.feed(1000), expected["feed"]) == expected["feed"]
    exported = json.loads(export.written(export.gather(hq, "en"), "game.json"))
    assert within(exported, expected["export"]) == expected["export"]
