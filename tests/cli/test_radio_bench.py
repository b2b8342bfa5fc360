import math
import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from hlaska.bench.radio import chart, game_day, measure, trial
from hlaska.bench.radio.baselines import Acked, Stock
from hlaska.bench.radio.ours import Hlaska
from hlaska.bench.radio.scenes import REFERENCE, SCENES
from hlaska.bench.radio.trial import Arrival, Trial
from hlaska_server.storage.log import Log


def run(build, per_hour, minutes):
    """The start of a trial. Returns it with the scheme, whose air holds what was sent."""
    schemes = []

    def keep(*arguments):
        schemes.append(build(*arguments))
        return schemes[0]

    load = trial.arrivals(random.Random(1), per_hour)
    load = [each for each in load if each.at_ms < trial.START_MS + minutes * 60_000]
    return trial.run(keep, load, 1), schemes[0]


def test_the_load_is_even_over_twelve_boxes_with_twelve_urgent_an_hour():
    load = list(trial.arrivals(random.Random(1), 2000))
    assert (len(load), sum(each.urgent for each in load)) == (6000, 36)
    shares = [sum(each.site == site for each in load) for site in trial.SITES]
    assert shares == pytest.approx([500] * 12, abs=75)


def test_stock_loses_records_acked_does_not_and_ours_spends_less_air():
    (stock, a), (acked, b), (ours, c) = (run(build, 200, 30) for build in (Stock, Acked, Hlaska))
    assert a.air.links == b.air.links == c.air.links
    assert {len(sent.frame) for sent in a.air.transmissions} == {42}
    assert {len(sent.frame) for sent in b.air.transmissions} == {42, 32}
    assert math.inf in stock.delays_s
    assert max(acked.delays_s + ours.delays_s) < math.inf
    assert ours.air_s < acked.air_s


def test_the_link_keeps_up_with_seven_times_what_acked_can_carry():
    ours, _ = run(Hlaska, 2500, 12)
    assert trial.percentile(ours.delays_s, 0.9) < 300
    assert max(ours.delays_s) < math.inf


def test_a_siege_next_to_hq_is_stored_within_a_second():
    assert 0.5 < measure.direct_sieges(Hlaska, seed=1, count=5)["direct_siege_p50_s"] <= 1


def test_a_record_that_the_log_garbles_counts_as_lost(monkeypatch):
    append = Log.append_record

    def garble(log, run, at, box, seq, record):
        return append(log, run, at, box, seq, record.shifted(1) if record.player else record)

    monkeypatch.setattr(Log, "append_record", garble)
    monkeypatch.setattr(trial, "HOUR_MS", 60_000)
    siege = Arrival(0, trial.START_MS, "troskov", urgent=True)
    assert trial.run(Hlaska, [siege], 1, replace(REFERENCE, loss=0)).delays_s == [math.inf]


@pytest.mark.parametrize(
    ("delays_s", "carried"),
    [([300] * 95 + [900] * 5, True), ([1] * 94 + [301] * 6, False), ([1] * 99 + [math.inf], False)],
)
def test_carried_means_95_percent_in_five_minutes_and_all_in_the_end(delays_s, carried):
    assert trial.carries([Trial(delays_s, [], 0, 0)]) == carried


@pytest.mark.parametrize("true_capacity", [0, 90, 333, 4100, 20_000])
@pytest.mark.parametrize("first", [200, 3600])
def test_the_search_finds_the_capacity_from_below_wherever_it_begins(true_capacity, first):
    found = measure.capacity(lambda rate: rate <= true_capacity, first, 1.04)
    assert true_capacity / 1.04 <= found <= true_capacity


def test_figures_count_a_lost_record_as_never_stored_and_can_be_plotted():
    figures = measure.figures([Trial([1, 2, 400, math.inf], [2, math.inf], 8, 5)])
    assert (figures["lost_share"], figures["in_time_share"]) == (0.25, 0.5)
    assert (figures["urgent_p50_s"], figures["urgent_p95_s"]) == (2, None)
    assert figures["air_s_per_record"] == 2
    result = {"capacity_per_hour": 0, "rates": [{"per_hour": 200, **figures}]}
    picture = ElementTree.fromstring(chart.draw(dict.fromkeys(measure.SCHEMES, result)))
    assert len(picture.findall(".//{*}circle")) == 6


def test_when_every_box_has_urgent_news_at_once_the_link_does_not_choke():
    war = [Arrival(n, trial.START_MS + n, site, True) for n, site in enumerate(trial.SITES)]
    assert max(trial.run(Hlaska, war, seed=1).delays_s) < 240


def test_a_game_day_has_about_150_records_an_hour_and_more_with_more_boxes():
    usual, large = (
        game_day.arrivals(random.Random(1), SCENES[name].sites)
        for name in ("reference", "30_boxes")
    )
    assert (len(SCENES["30_boxes"].sites), len(usual) / 6) == (30, pytest.approx(150, abs=15))
    assert len(large) == pytest.approx(2.5 * len(usual), rel=0.1)
    assert sum(each.urgent for each in usual) == pytest.approx(48, abs=10)


def test_in_a_game_day_s_busiest_hour_records_arrive_in_seconds_and_no_box_gives_up():
    load = game_day.arrivals(random.Random(1), REFERENCE.sites)
    load = [each for each in load if each.at_ms < trial.START_MS + 7_200_000]
    found = game_day.figures([(load, trial.run(Hlaska, load, 1, hours=2.1))])
    assert found["dungeon_p50_s"] <= 10 and found["dungeon_p95_s"] <= 45
    assert found["payout_p50_s"] <= 10 and found["lost_share"] == 0
    assert found["not_sent_share"] <= 0.02 and found["busiest_hour_s"] <= 240


def test_a_record_that_its_box_gives_up_on_is_counted():
    load = [Arrival(0, trial.START_MS, "troskov", False, "found troskov elves-1")]
    run = trial.run(Hlaska, load, 1, replace(REFERENCE, links=("hq lomna",)))
    assert (run.not_sent, run.delays_s) == (1, [math.inf])
