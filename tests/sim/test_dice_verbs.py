from support.game import playing


def test_a_roll_that_is_not_one_is_refused_and_the_next_starts_afresh():
    with playing("10:00") as stage:
        for step, reason in {
            "roll troskov 5 4 6": "roll_unfinished",
            "volley troskov 5 4 2": "roll_unfinished",
            "roll troskov 5 4 2 2": "too_many_dice",
            "roll troskov 5 4 7": "no_such_face",
            "roll troskov 100 4 2": "number_too_large",
        }.items():
            assert stage.act(step)["reason"] == reason
        assert stage.act("roll troskov 99 0 1")["result"] == {"damage": 100}


def test_rolls_and_a_boxs_own_work_do_not_disturb_each_other():
    with playing("10:00") as stage:
        for step in ("found troskov elves-1", "enter cave elves-1", "pass cave elves-1"):
            assert stage.act(step)["outcome"] == "done"
            assert stage.act(f"roll {step.split()[1]} 5 4 2")["result"] == {"damage": 3}
