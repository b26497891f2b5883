from pathlib import Path

import pytest

from tests.chaos.harness import Chaos


def test_nothing_is_lost_doubled_or_wrong(tmp_path):
    with Chaos(tmp_path, seed=1) as chaos:
        chaos.start()
        chaos.run(faults=34, commands=2_200)
        assert len(chaos.faults) == len(Chaos.FAULTS)
        assert chaos.problems() == {}


@pytest.mark.parametrize(
    ("taken_out", "fault", "problem"),
    [
        ("duplicate check", Chaos.drop_replies, "doubled"),
        ("sweeper", Chaos.empty_queue, "never folded"),
    ],
)
def test_the_harness_fails_with_a_safeguard_taken_out(
    tmp_path, monkeypatch, taken_out, fault, problem
):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("sabotage")))
    monkeypatch.setenv("SABOTAGE", taken_out)
    with Chaos(tmp_path, seed=1) as chaos:
        chaos.start()
        chaos.read = chaos.over.wait  # A reader would wait for the folds that never come.
        chaos.run(faults=3, commands=150, kinds=[fault])
        assert problem in chaos.problems(patience=5)
