import binascii

from hlaska_core import changes, records
from hlaska_core.ledger import Ledger
from hlaska_core.records import Record
from hlaska_core.village import FARM, Village
from hlaska_core.wire import Reader, zigzag
from hlaska_node.storage import journal
from hlaska_node.storage.journal import Journal
from support.lone_box import BOX, DWARF, ELF, HUMAN, Flash, at

FOUND = Record(records.FOUND, at("9:30"), ELF.player, 9, (0,))
SIEGE = Record(records.SIEGE, at("13:10"), DWARF.player, 9, (4, 2700))
BUILD = Record(records.BUILD, at("10:00"), ELF.player, 9, (FARM, 1))


def visit(number):
    kind, args = (records.ENTER, (1,)) if number % 3 else (records.PASS, (5, 0))
    return Record(kind, at("10:00") + number, (number % 7 + 1) << 3 | 1, 9, args)


def filled(count):
    flash = Flash()
    writing = Journal(flash, BOX, "dungeon")
    for number in range(count):
        assert writing.append([visit(number)])
        if writing.is_untidy():
            writing.tidy()
    return flash, writing


def snapshot(ledger):
    return b"".join(map(bytes, ledger.snapshot()))


def first_file(flash):
    return min(name for name in flash.names() if name.startswith("journal"))


def ledger_of(*batch):
    ledger = Ledger("village")
    for record in batch:
        ledger.take(record)
    return ledger


def state_change(as_of, village):
    return changes.record_of((changes.STATE, as_of) + village.ints(), 5, at("14:00"))


def test_a_restart_gives_the_same_ledger_with_or_without_its_checkpoint():
    flash, before = filled(300)
    assert snapshot(Journal(flash, BOX, "dungeon").ledger) == snapshot(before.ledger)
    checkpoint = next(name for name in flash.names() if name.startswith("ledger"))
    flash.files[checkpoint] = flash.files[checkpoint][:-1] + b"?"
    assert snapshot(Journal(flash, BOX, "dungeon").ledger) == snapshot(before.ledger)
    assert journal.read_all(flash) == {BOX: [visit(number) for number in range(300)]}


def test_a_write_torn_at_any_byte_keeps_what_was_before_and_reuses_no_number():
    flash, _ = filled(3)
    name, whole = first_file(flash), flash.read(first_file(flash))
    last = len(journal.entry(3, visit(2)))
    for cut in range(1, last):
        flash.files[name] = whole[:-cut]
        assert Journal(flash, BOX, "dungeon").append([visit(50)])
        read = journal.read_all(flash)[BOX]
        assert read[:2] == [visit(0), visit(1)] and read[-1] == visit(50)
        assert len(read) >= 4 and all(record.kind == records.DAMAGED for record in read[2:-1])


def test_a_flipped_byte_costs_one_record_and_moves_no_other():
    flash, _ = filled(130)
    name, whole = first_file(flash), flash.read(first_file(flash))
    for position in list(range(20, 60)) + [len(whole) - 1]:
        flash.files[name] = (
            whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :]
        )
        read = journal.read_all(flash)[BOX]
        wrong = [record for number, record in enumerate(read) if record != visit(number)]
        assert len(read) == 130 and [record.kind for record in wrong] == [records.DAMAGED]


def test_an_entry_with_an_impossible_number_is_rubbish():
    data = (
        journal.entry(1, visit(0)) + journal.entry(0xFFFFFF, visit(1)) + journal.entry(2, visit(2))
    )
    assert list(journal.scan([data], 1)) == [(1, visit(0)), (2, visit(2))]


def test_a_failed_write_changes_nothing():
    flash, writing = filled(2)
    flash.full = True
    assert not writing.append([visit(9)])
    assert writing.ledger.seq == 2


def test_another_load_leaves_the_old_journal_alone():
    flash, _ = filled(2)
    Journal(flash, BOX + 256, "dungeon").append([visit(7)])
    assert journal.read_all(flash) == {BOX: [visit(0), visit(1)], BOX + 256: [visit(7)]}


def test_later_records_are_replayed_on_hq_s_state():
    corrected = Village().after(Record(records.OWNER, at("9:40"), HUMAN.player, 0, (0,)))
    ledger = ledger_of(FOUND, SIEGE, state_change(1, corrected))
    assert (ledger.state.steward, ledger.state.attacker) == (HUMAN.player, DWARF.player)


def test_a_replay_skips_a_happening_that_hq_had_by_voice():
    by_voice = Village().after(FOUND).after(BUILD.shifted(200))
    assert len(ledger_of(FOUND, BUILD, state_change(1, by_voice)).state.buildings) == 1
    assert len(ledger_of(FOUND, BUILD, BUILD.shifted(5)).state.buildings) == 2


def test_a_state_from_before_an_undo_is_turned_down():
    ledger = ledger_of(FOUND, SIEGE)
    stale = ledger.state
    ledger.take(ledger.undo(at("13:11")))
    assert not ledger.can_take((changes.STATE, 2) + stale.ints())
    assert ledger.can_take((changes.STATE, 3) + stale.ints())


def test_a_clock_correction_moves_the_battle_with_its_siege():
    ledger = ledger_of(FOUND, SIEGE, Record(records.CLOCK, at("12:20"), 0, 0, (zigzag(-3600), 1)))
    assert ledger.state.battle_at == at("12:55")


def test_a_crowded_ledger_has_the_digest_and_the_checkpoint_of_the_first_release():
    ledger = Ledger("dungeon")
    for n in range(1, 251):
        time, hero = 1_800_000_000 + n, n * 37 % 251 << 3 | n % 4 + 1
        ledger.take(Record(records.ENTER, time, hero, 9, (1,)))
        if n % 3 == 0:
            ledger.take(Record(records.PASS, time, hero, 9, (5, 3)))
        ledger.take(changes.record_of((changes.BLOCK, n * 53 % 251, n % 5), n, time))
    assert (ledger.digest(), binascii.crc32(snapshot(ledger))) == (5571, 1014044736)
    assert max(len(piece) for piece in ledger.snapshot()) < 100
    again = Ledger("dungeon")
    again.restore(Reader(snapshot(ledger)))
    assert snapshot(again) == snapshot(ledger)
    assert (again.state.count_inside, len(again.blocked)) == (167, 200)


def test_a_checkpoint_that_has_the_right_checksum_and_makes_no_sense_is_replaced():
    flash, before = filled(300)
    checkpoint = next(name for name in flash.names() if name.startswith("ledger"))
    body = flash.files[checkpoint][:-30]
    flash.files[checkpoint] = body + binascii.crc32(body).to_bytes(4, "little")
    assert snapshot(Journal(flash, BOX, "dungeon").ledger) == snapshot(before.ledger)
    assert flash.files[checkpoint][1:-4] == snapshot(before.ledger)
