"""What a CP's stock radio shows, from the happening to the virtual air."""

import pytest

from hlaska_core import frame
from hlaska_core.envelope import Downlink
from hlaska_server.jobs.staff_texts import StaffTexts
from support.game import playing

SMALL = {
    "sites": dict.fromkeys(f"village-{n}" for n in range(5, 11)),
    "rules": {"siege_minutes": 5},
}
SIEGE = "SIEGE Troskov: Dwarves attack Elves, battle 11:36 (CP Poustevník)"


class Listener:
    """Runs the job as HQ does, and reads the staff channel off the air."""

    def __init__(self, stage):
        self.stage, self._job, self._hq, self._heard = stage, None, None, set()
        self.channel = frame.Channel(*stage.forest.hq.keys.staff_channel)
        self._look()

    def _look(self):
        hq, camp = self.stage.forest.hq, self.stage.camp
        if camp.server_on:
            if hq is not self._hq:
                self._job, self._hq = StaffTexts(hq), hq
            self._job.look()
            camp.poll()
        self.stage.scheduler.after(1000, self._look)

    def play(self, *steps):
        """The texts that have gone on the air since the last call."""
        for step in (*steps, 60):
            if isinstance(step, str):
                assert self.stage.act(step)["outcome"] == "done"
            else:
                self.stage.wait(step)
        texts = []
        for *_, sent in self.stage.forest.air.transmissions:
            header = frame.read_header(sent)
            if header.channel_hash == self.channel.hash and header.packet_id not in self._heard:
                self._heard.add(header.packet_id)
                _, port, payload = frame.unseal(self.channel, sent)
                assert port == 1  # TEXT_MESSAGE_APP
                texts.append(payload.decode())
        return texts


@pytest.fixture
def radio():
    with playing("11:30", patch=SMALL) as stage:
        stage.act("found troskov elves-1")
        stage.wait(20)
        yield Listener(stage)


def test_a_siege_its_move_and_its_result_are_each_said_once(radio):
    assert radio.play("siege troskov dwarves-1", 30, "off server", "on server") == [SIEGE]
    assert radio.play(300, "battle troskov later") == [
        "Troskov: battle moved to 11:46 (CP Poustevník)"
    ]
    assert radio.play(600, "battle troskov captured") == ["Troskov: captured by Dwarves"]
    assert radio.play("off server", "on server", "payout troskov dwarves-2") == []


def test_a_twin_is_not_said_again(radio):
    hq = radio.stage.forest.hq
    assert radio.play("off gateway", "siege troskov dwarves-1", "off troskov", "on gateway") == []
    hq.enter("siege", "troskov", "dwarves")
    assert len(radio.play()) == 1
    assert radio.play("on troskov", 300, "off gateway", "battle troskov held", "off troskov") == []
    hq.enter("battle", "troskov", outcome="militia")
    assert radio.play("on gateway") == ["Troskov: held by Elves"]
    assert radio.play("on troskov", 120) == []
    assert [bool(event["twin"]) for event in hq.feed(2)] == [True, True]


def test_a_refill_after_a_restore_says_nothing_again(radio):
    radio.stage.forest.hq.change_setup({"rules": {"siege_minutes": 45}})
    assert len(radio.play(60, "siege troskov dwarves-1")) == 1
    assert radio.play("wipe", 600) == []
    assert radio.stage.forest.hq.state()["villages"]["troskov"]["siege"]


def test_a_stale_backlog_is_not_said(radio):
    steps = ("off server", "siege troskov dwarves-1", 400, "battle troskov held", 700)
    assert radio.play(*steps, "siege troskov arnor-1", 400, "on server", 400) == []
    assert radio.stage.forest.hq.state()["villages"]["troskov"]["siege"]["overdue"]


def test_a_voided_siege_is_called_off_in_the_games_language(radio):
    hq = radio.stage.forest.hq
    assert radio.play("siege troskov dwarves-1") == [SIEGE]
    hq.change_setup({"language": "cs"})
    hq.amend(hq.feed(1)[0]["id"], void=True, reason="a slip")
    assert radio.play() == ["Troskov: obléhání zrušeno"]


def test_a_flood_of_texts_delays_no_bulletin_and_keeps_within_the_airtime(tmp_path):
    """One HQ hears the reports of a real run again, with and without texts to send."""
    from shutil import copytree

    from hlaska_core.envelope import Status
    from hlaska_server.hq import Hq

    with playing("11:30", patch=SMALL) as stage:
        hq, reports = stage.forest.hq, {}
        copytree(hq.folder, tmp_path / "quiet")
        copytree(hq.folder, tmp_path / "flooded")
        start_ms, receive = stage.scheduler.now_ms, hq.receive

        def record(gateway, uplink):
            reports[(stage.scheduler.now_ms - start_ms) // 250] = gateway, uplink
            receive(gateway, uplink)

        hq.receive = record
        for number in range(1, 21):
            stage.act(f"enter cave elves-{number}")
            stage.wait(40)

    def replay(name, text):
        now_ms, sent = [start_ms], []
        hq = Hq(tmp_path / name, lambda: now_ms[0], durable=False)
        (gateway,) = {gateway for gateway, _ in reports.values()}
        hq.gateway_status(gateway, Status(True, True))
        for step in range(3400):
            now_ms[0] = start_ms + step * 250
            if step in reports:
                hq.receive(*reports[step])
            if text and step % 8 == 0:
                hq.say(text)
            sent += [(now_ms[0], downlink) for _, downlink in hq.poll()]
        air = hq.state()["gateways"][gateway]
        hq.close()
        return sent, air

    def bulletins(sent: list[tuple[int, Downlink]]):
        return [at for at, downlink in sent if not downlink.text]

    (quiet, _), (flooded, air) = replay("quiet", ""), replay("flooded", SIEGE)
    assert len(quiet) > 10 and len(flooded) > len(quiet) + 100
    assert bulletins(flooded) == bulletins(quiet)
    assert air["air_s"] <= air["air_allowed_s"]
