import asyncio
import threading
import zipfile
from contextlib import closing

import pytest

from hlaska_server.hq import Hq
from hlaska_server.jobs import backups
from hlaska_server.storage import backup, folder, lock
from hlaska_server.texts.problem import Problem
from support.game import at


@pytest.fixture
def clock():
    return [at("12:00") * 1000]


@pytest.fixture
def hq(tmp_path, clock):
    folder.create_example(tmp_path / "game")
    with closing(Hq(tmp_path / "game", lambda: clock[0], durable=False)) as hq:
        hq.enter("found", "troskov", "elves-1")
        yield hq


def stewards(path):
    with closing(Hq(path)) as hq:
        return {id: v["steward"] for id, v in hq.state()["villages"].items() if v["steward"]}


def test_a_restored_game_is_whole_and_has_a_new_epoch(hq, tmp_path):
    backup.make(hq.folder, tmp_path / "stick")
    hq.enter("found", "lomna", "dwarves-1")
    backup.make(hq.folder, tmp_path / "stick")
    backup.restore(tmp_path / "stick", tmp_path / "new")
    assert stewards(tmp_path / "new") == {"troskov": "elves-1", "lomna": "dwarves-1"}
    assert (tmp_path / "new/map/map.svg").read_bytes() == (hq.folder / "map/map.svg").read_bytes()
    with closing(Hq(tmp_path / "new")) as restored:
        assert restored.keys.channel == hq.keys.channel and restored.run.id == hq.run.id
        assert restored.run.epoch != hq.run.epoch and restored.state()["restored_at"]


def test_a_backup_taken_while_hq_writes_holds_an_unbroken_start_of_the_log(hq, tmp_path):
    made = []
    worker = threading.Thread(
        target=lambda: made.extend(backup.make(hq.folder, tmp_path / "stick") for _ in range(3))
    )
    worker.start()
    written = 0
    while worker.is_alive():
        written += 1
        hq.mark("count", str(written))
    for index, each in enumerate(made):
        backup.restore(each, tmp_path / str(index))
        with closing(Hq(tmp_path / str(index))) as restored:
            numbers = [int(subject) for _, subject in restored.game.marks]
            assert numbers == list(range(1, len(numbers) + 1))
    assert len(made) == 3


def test_restoring_over_a_game_keeps_the_old_one_and_is_refused_while_hq_runs(hq, tmp_path):
    saved = backup.make(hq.folder, tmp_path / "early.zip")
    hq.enter("found", "lomna", "dwarves-1")
    with lock.claim(hq.folder), pytest.raises(Problem, match="already running"):
        backup.restore(saved, hq.folder)
    hq.close()
    _, aside = backup.restore(saved, hq.folder)
    assert list(stewards(hq.folder)) == ["troskov"] and list(stewards(aside)) == [
        "troskov",
        "lomna",
    ]


def test_a_bad_backup_is_named_and_touches_nothing(hq, tmp_path):
    good = backup.make(hq.folder, tmp_path / "good.zip").read_bytes()
    (tmp_path / "cut.zip").write_bytes(good[: len(good) // 2])
    (tmp_path / "flipped.zip").write_bytes(good[:200] + bytes(50) + good[250:])
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as photos:
        photos.writestr("dragon.jpg", "")
    for name, cause in [("cut", "damaged"), ("flipped", "damaged"), ("photos", "not a backup")]:
        with pytest.raises(Problem, match=cause):
            backup.restore(tmp_path / f"{name}.zip", hq.folder)
    with pytest.raises(Problem, match="No such file"):
        backup.restore(tmp_path / "none.zip", hq.folder)
    with pytest.raises(Problem, match="something other than a game"):
        backup.restore(tmp_path / "good.zip", tmp_path)
    with pytest.raises(Problem, match="exists already"):
        backup.make(hq.folder, tmp_path / "good.zip")
    assert stewards(hq.folder) == {"troskov": "elves-1"}


def test_automatic_backups_follow_changes_keep_the_newest_and_miss_the_stick(
    hq, tmp_path, clock, monkeypatch
):
    monkeypatch.setattr(backups, "KEPT", 2)
    stick, job = tmp_path / "stick", backups.Backups(hq)
    hq.change_setup({"backup_folder": str(stick)})
    with pytest.raises(Problem):
        asyncio.run(job.look())
    assert "plug the stick in" in hq.state()["backup"]["error"]
    stick.mkdir()
    own = backup.make(hq.folder, stick)
    counts = []
    for changed in (True, False, True, True):
        if changed:
            hq.mark("count", str(len(counts)))
        asyncio.run(job.look())
        counts.append(len(list(stick.glob("*auto*"))))
        clock[0] += backups.GAP_MS
    assert counts == [1, 1, 2, 2] and own.exists() and not hq.state()["backup"]["error"]


def test_hq_waits_for_the_disk_at_every_commit(tmp_path):
    folder.create_example(tmp_path / "game")
    with closing(Hq(tmp_path / "game")) as hq:
        pragmas = ("synchronous", "fullfsync", "journal_mode")
        values = [hq.store.log.db.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas]
    assert values == [2, 1, "wal"]  # 2 is FULL
