from hlaska_core import economy, records, schedule, sieges
from hlaska_core.card import Card
from hlaska_core.records import Record
from hlaska_core.settings import FOREVER
from hlaska_core.village import CAPTURED, FARM, INFIRMARY, Village
from support.lone_box import DWARF, DWARVES, ELF, HUMAN, OTHER_ELF, at, rules

SAWMILL, MINE, HELD = 0, 1, 1


class PlayedVillage:
    """A village under some settings. Each action gives its goods, or the refusal's reason."""

    def __init__(self, founded="9:30", **settings):
        self.settings, self.village = rules(**settings), Village()
        if founded:
            self.take(economy.found(self.settings, self.village, ELF.player, at(founded)))

    def take(self, outcome):
        self.last = outcome
        if not isinstance(outcome, Record):
            return outcome.reason
        self.village = self.village.after(outcome)
        return dict(records.handed_over(outcome))

    def payout(self, who, time, day=1):
        return self.take(economy.payout(self.settings, self.village, who.player, at(time, day)))

    def build(self, kind, time, who=ELF):
        return self.take(economy.build(self.settings, self.village, who.player, at(time), kind))

    def siege(self, who, time, day=1):
        return self.take(sieges.declare(self.settings, self.village, who, at(time, day)))

    def battle(self, outcome, time):
        return self.take(sieges.decide(self.settings, self.village, at(time), outcome))

    def captured(self):
        self.siege(DWARF, "13:10")
        self.battle(CAPTURED, "13:55")


def clock(settings, time):
    return schedule.period_at(settings, time), schedule.pvp_at(settings, time)


def test_example_1_p1_p2_n2_periods_pvp_and_threat():
    settings = rules()
    assert clock(settings, at("10:59")) == (1, False)
    assert clock(settings, at("11:00")) == (2, True)
    assert [schedule.threat_at(settings, at(t)) for t in ("11:59", "12:00", "15:30")] == [0, 2, 4]
    assert clock(settings, at("17:59:59")) == (5, True)
    assert clock(settings, at("18:00")) == (0, False)
    assert clock(settings, at("9:00", 2)) == (6, True)
    assert clock(settings, at("11:00", 2)) == (7, True)
    assert schedule.threat_at(settings, at("11:00", 2)) == 8


def test_p2_hq_overrides_the_clock():
    assert schedule.pvp_at(rules(pvp_override=schedule.PVP_OPEN), at("9:30"))
    assert not schedule.pvp_at(rules(pvp_override=schedule.PVP_CLOSED), at("12:00"))


def test_p1_timers_stop_at_night_and_in_a_pause():
    settings = rules(pauses=(at("12:00"), at("12:20")))
    assert schedule.after_play(settings, at("17:30"), 3600) == at("9:30", 2)
    assert schedule.after_play(settings, at("11:30"), 3600) == at("12:50")
    assert schedule.after_play(settings, at("14:30", 2), 3600) == 0
    assert schedule.play_seconds(settings, at("11:00"), at("10:00", 2)) == 8 * 3600 - 1200


def test_p1_nothing_is_paid_at_night_or_in_a_pause_and_the_refusal_says_when():
    played = PlayedVillage(pauses=(at("12:00"), at("12:20")))
    assert (played.payout(ELF, "12:05"), played.last.until) == ("paused", at("12:20"))
    assert (played.payout(ELF, "18:00"), played.last.until) == ("night", at("9:00", 2))


def test_p1_a_pause_holds_a_battle_back():
    played = PlayedVillage()
    played.siege(DWARF, "13:10")
    paused = rules(pauses=(at("13:20"), FOREVER))
    assert sieges.battle_time(paused, played.village, at("14:20")) == at("14:55")
    resumed = rules(pauses=(at("13:20"), at("13:30"), at("16:00"), at("16:10")))
    assert sieges.battle_time(resumed, played.village, at("17:00")) == at("14:05")


def test_v2_a_village_is_founded_once():
    played = PlayedVillage()
    assert (
        economy.found(played.settings, played.village, DWARF.player, at("10:00")).reason == "owned"
    )


def test_v3_any_member_of_the_nation_collects_from_the_founding_period():
    played = PlayedVillage()
    assert played.payout(DWARF, "9:40") == "not_yours"
    assert played.payout(OTHER_ELF, "9:40") == {"wood": 4}
    assert played.village.collector == OTHER_ELF.player
    assert PlayedVillage(founded=None).payout(ELF, "9:40") == "unowned"


def test_v3_settings():
    assert PlayedVillage(only_steward_collects=1).payout(OTHER_ELF, "9:40") == "steward_only"
    assert PlayedVillage(resource=2, village_yield=7).payout(ELF, "9:40") == {"wine": 7}
    late = PlayedVillage(first_payout_delay=1)
    assert (late.payout(ELF, "9:40"), late.last.until) == ("nothing_due", at("11:00"))


def test_example_6_v4_an_unclaimed_payout_lapses():
    assert PlayedVillage().payout(ELF, "13:05") == {"wood": 4}
    assert PlayedVillage(carry_periods=1).payout(ELF, "13:05") == {"wood": 8}
    assert PlayedVillage(carry_periods=9).payout(ELF, "13:05") == {"wood": 12}


def test_example_5_v3_v6_buildings_add_to_the_payout():
    played = PlayedVillage()
    for kind in (SAWMILL, FARM, FARM):
        played.build(kind, "10:00")
    assert played.payout(ELF, "11:00") == {"wood": 8, "food": 8}
    assert (played.payout(OTHER_ELF, "12:59"), played.last.until) == ("collected", at("13:00"))
    assert played.build(FARM, "11:10") == played.build(INFIRMARY, "11:10") == "village_full"


def test_example_8_t2_a_new_sawmill_gives_two_now_and_four_next_period():
    played = PlayedVillage(village_yield=0)
    assert played.build(SAWMILL, "11:30") == {"wood": 2}
    assert played.payout(ELF, "11:40") == {}
    assert played.payout(ELF, "13:00") == {"wood": 4}


def test_v6_which_buildings_fit():
    played = PlayedVillage()
    assert played.build(MINE, "10:00") == "wrong_building"
    assert played.build(SAWMILL, "10:00", DWARF) == "not_yours"
    played.build(SAWMILL, "10:00")
    assert played.build(SAWMILL, "10:01") == "built_already"
    free = PlayedVillage(one_producer=0, infirmary_takes_slot=0)
    assert [free.build(SAWMILL, "10:00") for _ in range(3)] == [{"wood": 2}] * 3
    assert free.build(INFIRMARY, "10:00") == {}


def test_example_7_v5_one_payout_a_period_whoever_owns_the_village():
    played = PlayedVillage()
    played.payout(ELF, "13:05")
    played.captured()
    assert played.payout(DWARF, "14:59") == "collected"
    assert played.payout(DWARF, "15:00") == {"wood": 4}
    uncollected = PlayedVillage()
    uncollected.captured()
    assert uncollected.payout(DWARF, "13:56") == {"wood": 4}


def test_v5_settings():
    again = PlayedVillage(payout_again_after_capture=1)
    again.payout(ELF, "13:05")
    again.captured()
    assert again.payout(DWARF, "13:56") == {"wood": 4}
    for allowed, result in ((1, {"wood": 4}), (0, "no_payout_in_siege")):
        played = PlayedVillage(payout_under_siege=allowed)
        played.siege(DWARF, "13:10")
        assert played.payout(ELF, "13:20") == result


def test_v7_the_steward_sends_the_output_to_its_owner():
    played = PlayedVillage()
    played.build(FARM, "10:00", OTHER_ELF)
    choice = economy.share(played.village, OTHER_ELF.player, at("10:01"), True)
    assert choice.reason == "steward_only"
    played.take(economy.share(played.village, ELF.player, at("10:01"), True))
    assert played.payout(ELF, "11:00") == {"wood": 4}
    assert played.payout(OTHER_ELF, "11:05") == {"food": 4}
    assert played.payout(OTHER_ELF, "11:06") == "collected"


def test_v8_buildings_stay_and_feed_the_new_steward():
    for razes, goods in ((0, {"wood": 4, "food": 4}), (1, {"wood": 4})):
        played = PlayedVillage(capture_razes=razes)
        played.build(FARM, "10:00")
        played.take(economy.share(played.village, ELF.player, at("10:01"), True))
        played.captured()
        assert played.payout(DWARF, "14:00") == goods


def test_example_2_s2_the_battle_is_45_minutes_on_rounded_up():
    for start, battle in (("13:10:00", "13:55"), ("13:10:20", "13:56"), ("17:15:00", "18:00")):
        played = PlayedVillage()
        assert played.siege(DWARF, start) == {"wood": 4}
        assert played.village.battle_at == at(battle)


def test_example_3_s5_to_s8_refusals():
    played = PlayedVillage()
    assert (played.siege(DWARF, "10:59"), played.last.until) == ("no_pvp", at("11:00"))
    assert (played.siege(DWARF, "17:16"), played.last.until) == ("too_late", at("9:00", 2))
    assert played.siege(DWARF, "14:15:01", 2) == "too_late"
    assert played.siege(OTHER_ELF, "13:00") == "own_village"
    assert played.siege(Card(56, DWARVES, hobbit=True, pvp=False), "13:00") == "hobbit"
    assert played.siege(Card(32, DWARVES, pvp=False), "13:00") == "no_sash"
    assert PlayedVillage(founded=None).siege(DWARF, "13:00") == "unowned"
    played.siege(DWARF, "13:10")
    assert (played.siege(HUMAN, "13:20"), played.last.until) == ("besieged", at("13:55"))


def test_s5_to_s8_settings():
    hobbit = Card(56, DWARVES, hobbit=True, pvp=False)
    assert PlayedVillage(hobbits_besiege=1).siege(hobbit, "13:00") == {"wood": 4}
    assert PlayedVillage(siege_before_pvp=1, siege_wood=6).siege(DWARF, "10:00") == {"wood": 6}
    assert PlayedVillage(nations_at_limit=1 << DWARVES).siege(DWARF, "13:00") == "nation_at_limit"
    assert PlayedVillage(sieges_until=at("13:00")).siege(DWARF, "13:00") == "too_late"
    morning = PlayedVillage(next_morning_minutes=30)
    morning.siege(DWARF, "17:40")
    assert morning.village.battle_at == at("9:30", 2)
    truce = PlayedVillage(siege_cooldown_minutes=20)
    truce.captured()
    assert (truce.siege(ELF, "14:00"), truce.last.until) == ("cooldown", at("14:15"))


def test_s4_only_a_capture_changes_the_owner_and_only_when_due():
    for outcome in range(4):
        played = PlayedVillage()
        assert played.battle(outcome, "13:00") == "no_siege"
        played.siege(DWARF, "13:10")
        assert played.battle(outcome, "13:54:59") == "not_due"
        played.battle(outcome, "19:30")
        assert played.village.steward == (DWARF if outcome == CAPTURED else ELF).player
        assert not played.village.attacker


def test_s2_s4_a_battle_is_put_off_or_cancelled_with_a_refund():
    played = PlayedVillage()
    played.siege(DWARF, "13:10")
    played.take(sieges.later(played.settings, played.village, at("13:57")))
    assert played.village.battle_at == at("14:05")
    played.take(sieges.later(played.settings, played.village, at("15:00:30")))
    assert played.village.battle_at == at("15:11")
    assert played.take(sieges.cancel(played.settings, played.village, at("15:05"))) == {"wood": 4}
    assert (played.village.attacker, played.village.steward) == (0, ELF.player)


def test_the_next_free_time_clears_every_other_battle():
    others = [at("14:15"), at("14:00"), at("16:00")]
    assert sieges.next_free_time(rules(), at("13:50"), others) == at("14:30")
    assert sieges.next_free_time(rules(), at("13:45"), others) == at("13:45")


def test_s2_staff_move_a_battle_to_any_time_that_has_not_passed():
    played = PlayedVillage()
    assert played.take(sieges.move(played.village, at("13:00"), at("13:30"))) == "no_siege"
    played.siege(DWARF, "13:10")
    assert played.take(sieges.move(played.village, at("13:20"), at("13:19"))) == "time_past"
    played.take(sieges.move(played.village, at("13:20"), at("13:25")))
    assert played.village.battle_at == at("13:25")


def test_v1_hq_appoints_a_steward_and_so_ends_the_siege_of_that_nation():
    played = PlayedVillage()
    played.siege(DWARF, "13:10")
    played.take(economy.appoint(played.settings, HUMAN.player, at("13:15")))
    assert (played.village.steward, played.village.attacker) == (HUMAN.player, DWARF.player)
    played.take(economy.appoint(played.settings, DWARF.player, at("13:20")))
    assert (played.village.steward, played.village.attacker) == (DWARF.player, 0)


def test_p1_only_the_rest_of_a_pause_holds_back_a_battle_that_was_moved_in_it():
    played = PlayedVillage(pauses=(at("12:00"), at("13:00")))
    played.siege(DWARF, "11:50")
    played.take(sieges.move(played.village, at("12:30"), at("13:10")))
    assert sieges.battle_time(played.settings, played.village, at("13:05")) == at("13:40")


def test_v5_a_captor_who_is_paid_again_gets_nothing_from_a_building_newer_than_the_payout():
    played = PlayedVillage(payout_again_after_capture=1)
    played.build(SAWMILL, "10:00")
    assert played.payout(ELF, "13:01") == {"wood": 8}
    played.build(FARM, "13:05")
    played.captured()
    assert played.payout(DWARF, "14:00") == {"wood": 8}
