import arbitre
from arbitre import Brief
from tests.offer import BRIEF, GOOD, PASS, faulty, script

TRACE = "outputs/trace.jsonl"


def test_a_run_is_drawn_by_rounds_with_the_words_that_changed(cli):
    arbitre.write(BRIEF, model=script(writer=[faulty(98)], reviser=[GOOD], critic=[PASS]), trace=TRACE)
    drawn = cli("show").out
    places = [drawn.index(part) for part in ("round 1", "error figure", "round 2", "[-£98-] {+£89+}", "clarity 5/5")]
    assert places == sorted(places)


def test_runs_are_listed_one_a_line(cli):
    runs = [arbitre.write(BRIEF, model=script(writer=[faulty(98)]), max_rounds=1, trace=TRACE).run for _ in range(2)]
    lines = cli("show", "--list").out.splitlines()
    assert [(line.split()[0], line.split()[5]) for line in lines] == [(run, "rejected") for run in runs]


def test_recorded_text_cannot_drive_the_terminal(cli):
    arbitre.write(Brief(facts="\x1b[2J[red]Nimbus"), model=script(writer=["\x1b[2J[red]9"]), max_rounds=1, trace=TRACE)
    drawn = cli("show").out
    assert "\x1b" not in drawn
    assert "[red]9" in drawn
