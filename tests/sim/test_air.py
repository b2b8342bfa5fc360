import random

import pytest

from hlaska_core.lora import Modem
from hlaska_sim.radio import terrain
from hlaska_sim.radio.air import Air, Transmission, busiest_hour_s
from hlaska_sim.scheduler import Scheduler

MODEM = Modem("EU_868", "LONG_FAST", "Hlaska")
A, B = b"a" * 60, b"b" * 60  # 682 ms each


class Clearing:
    """Radios a and b, hidden from each other, with hq between them."""

    def __init__(self, a_db=0, b_db=0, loss=0.0, seed=1):
        self.scheduler = Scheduler(0)
        self.air = Air(self.scheduler, MODEM, random.Random(seed), loss)
        self.heard = {name: [] for name in ("a", "b", "hq")}
        for name, heard in self.heard.items():
            setattr(self, name, self.air.attach(name, lambda f, *_, heard=heard: heard.append(f)))
        self.air.link("a", "hq", a_db)
        self.air.link("b", "hq", b_db)

    def send(self, at_ms, antenna, frame):
        self.scheduler.run_until(at_ms)
        antenna.transmit(frame)

    def at(self, name):
        self.scheduler.run_until(self.scheduler.now_ms + 60_000)
        return self.heard[name]


def test_a_frame_reaches_linked_radios_when_its_airtime_is_over():
    forest = Clearing()
    forest.send(0, forest.a, A)
    forest.scheduler.run_until(681)
    assert forest.heard["hq"] == []
    forest.scheduler.run_until(682)
    assert forest.heard == {"a": [], "b": [], "hq": [A]}


@pytest.mark.parametrize(
    ("a_db", "b_db", "b_starts_ms", "received"),
    [
        (0, 0, 682, [A, B]),
        (0, 0, 681, []),
        (10, -10, 300, [A]),  # the strong frame came first
        (-10, 10, 50, [B]),  # it came within the weak one's preamble
        (-10, 10, 300, []),  # the receiver was already locked on to the weak one
    ],
)
def test_hidden_senders_collide_unless_one_captures(a_db, b_db, b_starts_ms, received):
    forest = Clearing(a_db, b_db)
    forest.send(0, forest.a, A)
    forest.scheduler.run_until(b_starts_ms)
    assert not forest.b.busy()
    forest.b.transmit(B)
    assert forest.at("hq") == received


def test_a_radio_cannot_hear_while_it_sends():
    forest = Clearing()
    forest.send(0, forest.a, A)
    forest.send(600, forest.hq, B)
    assert (forest.at("hq"), forest.at("a"), forest.at("b")) == ([], [], [B])


def test_a_frame_is_sensed_only_after_a_slot():
    forest = Clearing()
    forest.send(0, forest.a, A)
    sensed = []
    for now_ms in (27, 28, 681, 682):
        forest.scheduler.run_until(now_ms)
        sensed.append(forest.hq.busy())
    assert sensed == [False, True, True, False]


@pytest.mark.parametrize("end", ["a", "hq"])
@pytest.mark.parametrize(("switch", "fault"), [("powered", False), ("deaf", True)])
def test_a_fault_at_either_end_spoils_the_frame_on_air(end, switch, fault):
    forest = Clearing()
    forest.send(0, forest.a, A)
    forest.scheduler.run_until(300)
    setattr(getattr(forest, end), switch, fault)
    setattr(getattr(forest, end), switch, not fault)
    forest.send(1000, forest.a, B)
    assert forest.at("hq") == [B]


def test_a_deaf_radio_still_spends_airtime():
    forest = Clearing()
    forest.a.deaf = True
    forest.send(0, forest.a, A)
    assert (forest.at("hq"), forest.air.seconds()) == ([], 0.682)


def test_each_listener_loses_frames_by_itself():
    forest = Clearing(loss=0.3)
    for n in range(1000):
        forest.send(n * 1000, forest.hq, n.to_bytes(20))
    at_a, at_b = set(forest.at("a")), set(forest.at("b"))
    assert len(at_a) == pytest.approx(700, abs=45)
    assert len(at_a & at_b) == pytest.approx(490, abs=45)


def test_a_link_at_the_modems_limit_carries_half_its_frames():
    forest = Clearing(a_db=-17.5, b_db=-27)
    for n in range(400):
        forest.send(n * 1000, forest.hq, A)
    assert len(forest.at("a")) == pytest.approx(200, abs=30)
    assert forest.at("b") == []


def test_duplicates_and_reordering_lose_nothing_and_replay_from_the_seed():
    def run(seed):
        forest = Clearing(seed=seed)
        forest.air.duplicate_share = forest.air.reorder_share = 0.3
        for n in range(50):
            forest.send(n * 1000, forest.a, bytes([n]))
        return forest.at("hq")

    heard = run(1)
    assert len(heard) > len(set(heard)) == 50
    assert list(dict.fromkeys(heard)) != sorted(set(heard))
    assert heard == run(1) != run(2)


def test_the_busiest_hour_may_begin_at_any_moment():
    starts = [0, 3_000_000, 3_599_500, 6_000_000, 9_700_000]
    sent = [Transmission(start, start + 1000, "a", A) for start in starts]
    assert busiest_hour_s(sent[:3]) == {"a": 2.5}
    assert busiest_hour_s([*sent, Transmission(0, 700, "b", B)]) == {"a": 3.0, "b": 0.7}


@pytest.mark.parametrize(
    ("forest", "losses_db"),
    [("dense", [136, 150, 162]), ("typical", [110, 135.5, 154.5]), ("open", [84, 121, 147])],
)
def test_path_loss_follows_the_published_models(forest, losses_db):
    found = [terrain.FORESTS[forest](metres) for metres in (100, 500, 2000)]
    assert found == pytest.approx(losses_db, abs=0.6)


def test_terrain_links_near_sites_and_not_far_ones():
    sites = {"hq": (49.5, 18.0), "near": (49.5, 18.002), "far": (52.0, 18.0), "twin": (49.5, 18.0)}
    assert terrain.distance_m(sites["hq"], sites["near"]) == pytest.approx(144.4, abs=0.5)
    air = Air(Scheduler(0), MODEM, random.Random(1))
    terrain.link_terrain(air, sites)
    assert set(air.links["hq"]) == {"near", "twin"}


def test_a_radio_with_one_way_links_is_heard_but_hears_and_senses_nothing():
    forest = Clearing()
    forest.a.one_way = True
    forest.send(0, forest.hq, B)
    forest.scheduler.run_until(300)
    assert forest.b.busy() and not forest.a.busy()
    forest.send(1000, forest.a, A)
    assert (forest.at("hq"), forest.at("a"), forest.at("b")) == ([A], [], [B])
