"""STET_ROUNDS and STET_FIRST_SEED choose the rounds. To see one: PYTHONPATH=tests python -m properties gate SEED"""

import pytest
from properties import following, gate
from properties.rounds import play_all, report, seeds_from_environment


def test_closed_blocks_stand_and_harmless_edits_land():
    rounds = play_all(gate.play, seeds_from_environment())
    if not gate.holds(rounds):
        pytest.fail(report(rounds), pytrace=False)


def test_a_change_and_its_undo_follow_their_block():
    rounds = play_all(following.play, seeds_from_environment())
    if not following.holds(rounds):
        pytest.fail(report(rounds), pytrace=False)
