"""Seeded property tests of every parser that we wrote."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hlaska_core import bulletin, card, records, report
from hlaska_core.card import Card
from hlaska_core.records import Record
from support import parsers
from support.lone_box import BOX, BOX_KEY, CARD_KEY, RUN, at

numbers = st.integers(0, 14) | st.integers(0, 300) | st.integers(0, 2**35 - 1)
times = st.integers(at("8:00"), at("19:00")) | st.integers(0, 2**32 - 1)


@st.composite
def any_record(draw):
    kind = draw(st.sampled_from(sorted([*records.KINDS, *records.TOWN_KINDS])))
    names = records.KINDS.get(kind, ("town", "..."))
    open_ended = names[-1].endswith("...")
    named = len(names) - 1 - open_ended
    args = draw(st.lists(numbers, min_size=named, max_size=named + 6 * open_ended))
    return Record(kind, draw(times), draw(numbers), draw(numbers), tuple(args))


batches = st.lists(any_record(), max_size=6)


@pytest.mark.parametrize("feed", parsers.FEEDS)
@given(data=st.binary(max_size=255))
def test_any_bytes_are_read_or_turned_down(feed, data):
    feed(data)


@given(batches, batches, st.integers(1, 2**24))
def test_any_report_reads_back_and_hq_can_fold_it(batch, ahead, first):
    news = report.Report(first)
    news.records, news.ahead = batch, list(enumerate(ahead, first + 7))
    payload = report.encode(BOX_KEY, RUN, BOX, 1, news)
    read = report.decode(BOX_KEY, RUN, BOX, 1, payload)
    assert (read.first, read.records, read.ahead) == (first, batch, news.ahead)
    parsers.feed_report(payload[:-8])


@settings(max_examples=60)
@given(st.integers(0, 4), st.integers(0, 45), st.lists(numbers, max_size=16))
def test_no_signed_change_stops_a_box(what, subject, values):
    news = bulletin.Bulletin(0, 0)
    empty = len(news.body())
    news.rows[bulletin.CHANGES].append((bulletin.EVERY_BOX, 9, what, subject, *values))
    parsers.feed_bulletin(news.body()[empty:])


@given(
    st.integers(0, 0xFFFF),
    st.integers(0, 6),
    st.text(max_size=40),
    st.binary(min_size=4, max_size=10),
)
def test_any_card_reads_back_with_the_start_of_its_nickname(number, nation, nickname, uid):
    read = card.decode(CARD_KEY, uid, card.encode(CARD_KEY, uid, Card(number, nation, nickname)))
    assert (read.number, read.nation) == (number, nation) and nickname.startswith(read.nickname)
