"""STET_ROUNDS and STET_FIRST_SEED choose the rounds. To see one: PYTHONPATH=tests python -m properties gate SEED"""

import pytest
from properties import following, gate, turns
from properties.rounds import play_all, report, seeds_from_environment


def test_closed_blocks_stand_and_harmless_edits_land():
    rounds = play_all(gate.play, seeds_from_environment())
    if not gate.holds(rounds):
        pytest.fail(report(rounds), pytrace=False)


def test_a_change_and_its_undo_follow_their_block():
    rounds = play_all(following.play, seeds_from_environment())
    if not following.holds(rounds):
        pytest.fail(report(rounds), pytrace=False)


def test_an_agents_turn_is_repaired_and_undone_and_a_persons_typing_stands():
    # A round starts some thirty processes, so it gets a fifth of the seeds.
    rounds = play_all(turns.play, seeds_from_environment()[::5])
    if not turns.holds(rounds):
        pytest.fail(report(rounds), pytrace=False)
