"""Finding a result in the table, and being told why when it is not there."""

import re

from playwright.sync_api import expect

from models.queries.runs import update_run
from tests.pipeline.benchmarking.comparing.support import CLOCKS, JUGS, add_run, attempt, each
from tests.pipeline.web.archives import PHONE, add_solve

REASON = "capacity must be a whole number, got '<b>x</b>', and more that needs a second line"


def listed(page):
    return page.locator("#results a.cut")


def test_the_source_box_finds_part_of_a_name_and_a_released_address_keeps_its_meaning(
    store, served, visit, tmp_path, monkeypatch
):
    (tmp_path / "orchard").mkdir()
    monkeypatch.chdir(tmp_path / "orchard")
    for instance, name in zip(CLOCKS, ["Hard-1.txt", "hard/a.txt", "easy (1).dat"], strict=False):
        add_solve(store, attempt(instance), name=name)
    page = visit(served)
    for text, found in [("hard", CLOCKS[:2]), ("*.dat", CLOCKS[2:3]), ("y (1", CLOCKS[2:3])]:
        page.get_by_label("Source").fill(text)
        page.keyboard.press("Enter")
        expect(listed(page)).to_have_text(found)
    page.goto(f"{served}/?source=hard")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**find=*")
    expect(listed(page)).to_have_text(CLOCKS[1:2])


def test_the_form_takes_two_statuses_and_any_stored_puzzle(store, served, visit):
    outcomes = [
        attempt(f"pegs {status}", status=status) for status in ("solved", "timeout", "crashed")
    ]
    add_solve(store, *outcomes, *each(JUGS, status="timeout"), invalid=REASON)
    page = visit(served)
    page.get_by_label("Puzzle").select_option("pegs")
    page.get_by_label("timeout").check()
    page.get_by_label("crashed").check()
    page.get_by_role("button", name="Filter").click()
    expect(listed(page)).to_have_text(["pegs timeout", "pegs crashed"])
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
    page.goto(served)
    page.get_by_label("Puzzle").select_option("jugs")  # Only an unreadable file names it.
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_text("of 1 result")).to_be_visible()


def test_there_is_a_last_page_and_new_results_are_announced(store, served, visit):
    clocks = [f"clock {hours} 1 3" for hours in range(100, 222)]
    add_solve(store, *each(clocks[:120]))
    page = visit(served)
    page.get_by_role("link", name="Last").click()
    expect(listed(page)).to_have_text(clocks[100:120])
    page.goto(f"{served}/?page=9")
    expect(page.get_by_text("past the last result")).to_be_visible()
    page.get_by_role("link", name="First", exact=True).click()
    listed(page).nth(49).scroll_into_view_if_needed()
    add_solve(store, *each(clocks[120:]))
    expect(page.get_by_text("2 new results")).to_be_in_viewport()
    page.get_by_role("link", name="Show newest first").click()
    expect(listed(page)).to_have_text(clocks[::-1][:50])


def test_reasons_can_be_read_on_a_phone_and_in_a_written_page(cli, store, served, visit):
    add_solve(store, attempt(CLOCKS[0], status="timeout"), invalid=REASON)
    page = visit(served, viewport=PHONE)
    for words in (REASON, "it ended as timeout"):
        box = page.get_by_text(words).bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] < PHONE["width"]
    page.goto("about:blank")
    page.set_content(cli("report", "--html", "-").stdout)
    expect(page.locator("h2 ~ p")).to_contain_text(
        [f"{CLOCKS[0]}.txt: it ended as timeout", REASON]
    )
    expect(page.get_by_role("link")).to_have_count(0)


def test_a_store_of_benchmarks_says_so_and_leads_to_them(store, served, visit):
    add_run(store, each(["clock 15 2 4"], moves="forward forward"), rounds=1)
    page = visit(served)
    expect(page.get_by_text("no results of pipeline solve")).to_be_visible()
    expect(page.get_by_text("pipeline report --run 1")).to_be_visible()
    page.goto(f"{served}/?run=1")
    expect(listed(page)).to_have_text(["clock 15 2 4"])
    page.goto(f"{served}/instances/1")
    expect(page.get_by_text("benchmarked only")).to_be_visible()
    expect(page.get_by_text("first read from /inputs/all.txt:1")).to_be_visible()
    page.get_by_role("link", name="run 1: solved in 2 moves").click()
    expect(page.get_by_role("status")).to_have_text("Step 0 of 2")


def test_a_run_that_reused_everything_says_so_and_leads_to_the_results(store, served, visit):
    add_solve(store, attempt("clock 15 2 4", moves="forward forward"))
    add_solve(store)
    page = visit(f"{served}/?run=1&status=timeout")
    expect(page.get_by_text("No results match.")).to_be_visible()
    for address in ("/?run=2", "/runs/2"):
        page.goto(served + address)
        expect(page.get_by_text(re.compile("no results of its own.*reuses"))).to_be_visible()
        page.get_by_role("link", name="Results", exact=True).click()
        expect(listed(page)).to_have_count(1)
    page.goto(f"{served}/instances/1?run=2")
    expect(page.get_by_text("not in run 2")).to_be_visible()
    page.get_by_role("link", name="run 1: solved in 2 moves").click()
    expect(page.get_by_role("status")).to_have_text("Step 0 of 2")


def test_a_mistyped_address_gets_plain_words_and_a_way_back(served, visit):
    page = visit(served)
    for address, words in [
        ("/?page=0", "page must be at least 1, got '0'"),
        ("/instances/one", "id must be a whole number, got 'one'"),
        ("/instances/1/layers.csv?origin=x", "origin must be 'goal' or 'start', got 'x'"),
        ("/compare?a=1", "b is missing"),
    ]:
        page.goto(served + address)
        expect(page.get_by_text(words, exact=True)).to_be_visible()
        expect(page.get_by_role("link", name="Results", exact=True)).to_be_visible()


def test_spaces_round_a_filter_are_dropped(store, served, visit):
    add_solve(store, *each(CLOCKS[:2]))
    page = visit(served)
    page.get_by_label("Source").fill(" 11 1 ")
    page.get_by_label("Run", exact=True).fill("1 ")
    page.keyboard.press("Enter")
    expect(listed(page)).to_have_text(CLOCKS[1:2])


def test_reused_and_forced_results_are_announced_and_come_first(cli, served, visit):
    cli("solve", cli.write("in/many.txt", "\n".join(f"clock {n} 1 3" for n in range(10, 70))))
    page = visit(served)
    cli.write("in/copy.txt", "clock 10 1 3")
    cli("solve", "in")
    expect(page.get_by_text("1 new result ")).to_be_visible()
    expect(visit(f"{served}/?sort=newest").get_by_role("row").nth(1)).to_contain_text("copy.txt")
    cli("solve", "in", "--force")
    expect(page.get_by_text("61 new results")).to_be_visible()


def test_the_table_says_why_it_has_stopped(store, served, visit):
    add_solve(store, *each(CLOCKS[:1]))
    page = visit(served)
    listed(page).select_text()
    run = add_solve(store, *each(CLOCKS[1:2]))
    expect(page.get_by_role("status")).to_contain_text("paused while its text is selected")
    expect(listed(page)).to_have_count(1)
    page.evaluate("getSelection().empty()")
    expect(listed(page)).to_have_count(2)
    expect(page.get_by_role("status")).to_be_empty()

    store.write(update_run, run)
    expect(page.get_by_text("Run 2 is in progress")).to_be_visible()
    store.write(lambda to: to.exec_driver_sql("UPDATE runs SET updated_at = '2020-01-01 00:00:00'"))
    expect(page.get_by_text("Run 2 was abandoned")).to_be_visible()


def test_on_a_phone_no_value_is_cut_off_and_a_traceback_keeps_its_columns(store, served, visit):
    trace = "Traceback:\n    1 // 0\n    ~~^^~~\nZeroDivisionError"
    late = attempt(CLOCKS[0], 60, status="timeout")
    add_solve(store, late, attempt(CLOCKS[1], status="crashed", message=trace), *each(JUGS[:1]))
    add_solve(store, *each(JUGS[:1]))
    page = visit(served, viewport=PHONE)
    expect(page.get_by_role("row").nth(1)).to_contain_text(f"{CLOCKS[0]}.txt")
    for address in ("/", "/runs", "/runs/1", "/compare?a=1&b=2", "/instances/2"):
        page.goto(served + address)
        edges = page.locator("td").evaluate_all(
            "s => s.map(td => td.getBoundingClientRect().right)"
        )
        assert max(edges) <= PHONE["width"], address
    fonts = page.get_by_text("~~^^~~").evaluate_all(
        "s => s.map(e => getComputedStyle(e).fontFamily)"
    )
    assert ["monospace" in font for font in fonts] == [True, True]
