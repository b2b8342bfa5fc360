"""What a box turns down because it comes too late."""

from support.lone_box import LoneBox


def test_a_slow_answer_is_too_vague_to_set_a_running_clock_by():
    for trip_s, error_s in ((2, 0), (100, 300)):
        lone = LoneBox()
        lone.clock_error = 300
        lone.restart()
        lone.next_report()
        answer = lone.bulletin(answer=lone.box.ledger.seq)
        lone.wait(trip_s)
        lone.hear(answer)
        assert abs(lone.clock_error - error_s) <= 2
