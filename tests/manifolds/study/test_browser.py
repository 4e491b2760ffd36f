"""The report in Chromium, from a folder on disk and with the network off."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pandas as pd
import pytest
import toy_study
from terminal import ROOT

from manifolds.experiments import command
from manifolds.study import Claim, Result, Section, Series, Sweep, run_results

if not os.environ.get("CI") and not shutil.which("chromium"):
    pytest.skip("Chromium is not installed", allow_module_level=True)
playwright = pytest.importorskip("playwright.sync_api")

FULL = ROOT / "results/full"
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
# Only a table of values may scroll, in a box of its own. A figure may shrink until its text has
# about 9 pixels, which is further for a lead, whose PNG is finer.
FAULTS = """() => {
  const all = (pattern) => [...document.querySelectorAll(pattern)];
  const wide = [document.documentElement, ...all("math[display=block], pre")];
  const ids = all("[id]").map((x) => x.id);
  return [
    ...wide.filter((x) => x.scrollWidth > x.clientWidth + 1),
    ...all("img").filter((x) => !x.alt || !x.naturalWidth || x.width < 0.5 * x.naturalWidth),
    ...all("svg").filter((x) => x.clientWidth < 0.75 * x.viewBox.baseVal.width),
    ...all("[id]").filter((x, place) => ids.indexOf(x.id) < place),
  ].map((x) => x.outerHTML.slice(0, 300));
}"""
LINKS = """() => [...document.querySelectorAll("a, img, image")].map(
  (x) => new URL(x.getAttribute("href") ?? x.getAttribute("src"), location).href)"""
IDS = "() => [...document.querySelectorAll('[id]')].map((x) => x.id)"


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """The test fails if the console is not clean, or a page asks for anything but a file."""
    with browser.new_context(viewport=LAPTOP, offline=True) as context:
        page, noise = context.new_page(), []
        page.set_default_timeout(20_000)
        for event in "console", "pageerror":
            page.on(event, lambda each: noise.append(each))
        page.on("request", lambda x: x.url.startswith("file:") or noise.append(x.url))
        yield page
    assert not noise


def visit(page, file, ending=""):
    page.goto(Path(file).absolute().as_uri() + ending)


def crawl(page, run):
    """Every page that the first leads to, at both widths. Returns the text of each, by its name."""
    due, ids, links, texts = [Path(run, "report.html").absolute()], {}, set(), {}
    while due:
        visit(page, file := due.pop())
        for size in PHONE, LAPTOP:
            page.set_viewport_size(size)
            assert not page.evaluate(FAULTS), (file, size)
        ids[file], texts[file.stem] = page.evaluate(IDS), page.inner_text("main")
        for address in map(urlsplit, page.evaluate(LINKS)):
            assert address.scheme == "file"
            links.add((Path(url2pathname(address.path)), address.fragment))
        due = sorted({target for target, _ in links if target.suffix == ".html"} - ids.keys())
    assert not [x for x in links if not x[0].is_file() or (x[1] and x[1] not in ids[x[0]])]
    assert set(ids) == set(Path(run).absolute().glob("**/*.html"))
    return texts


def shown_claims(page):
    return page.locator("tr[data-verdict]:visible")


@pytest.mark.parametrize("run", ["full", "neural", "photographs"])
def test_a_published_run_has_no_dead_link_and_fits_a_phone(page, run):
    for name, text in crawl(page, ROOT / "results" / run).items():
        assert not re.search(r"\^[(\w]|\\", text), name  # as of a formula that was not set


def test_the_first_page_is_a_few_screens_with_a_line_for_each_theorem(page):
    visit(page, FULL / "report.html")
    assert page.evaluate("document.documentElement.scrollHeight") < 5 * LAPTOP["height"]
    cells = page.locator("tr", has_text="DWW, Theorem 2").locator("td").all_inner_texts()
    assert "Simple eigenvalues" in cells[0]
    assert [x.split()[0] for x in cells[1:]] == ["−0.071", "−0.095", "−0.095", "holds"]
    assert page.locator("h2").all_inner_texts()[:3] == [
        "The theorems",
        "Errata",
        "Beyond the papers",
    ]


def test_a_theorems_page_has_the_order_of_a_paper(page):
    visit(page, FULL / "dww-2/dww-2.html")
    parts = "math", ".conditions", ".answer", "#lead figcaption", ".claims", "pre"
    tops = [page.locator(each).first.bounding_box()["y"] for each in parts]
    assert tops == sorted(tops)
    for manifold, marks in ("torus", ["met", "not met"]), ("swiss-roll-1", ["not met", "met"]):
        assert (
            page.locator(".conditions tr", has_text=manifold).locator("td").all_inner_texts()
            == marks
        )
    assert page.inner_text("pre") == "manifold-lab run --theorem dww-2 --preset full --seed 0"
    assert page.locator("dt", has_text="counted").count() == 1


def test_the_keyboard_goes_from_a_claim_to_its_figure_and_its_rows_and_back(page):
    def follow(within, text):
        page.locator(within).get_by_role("link", name=text, exact=True).focus()
        page.keyboard.press("Enter")
        return page.locator(":target")

    visit(page, FULL / "dww-2/dww-2.html")
    claim = "[id='claim-1.5']"
    assert "torus" in page.inner_text(claim)
    assert follow(claim, "figure").locator("svg").get_attribute("aria-label").startswith("torus")
    assert follow(":target", "1.5").get_attribute("id") == "claim-1.5"
    words = follow(claim, "rows").inner_text()
    rows = pd.read_csv(FULL / "dww-2/trials.csv").query(
        "sweep == 'eigenvalues' and manifold == 'torus'"
    )
    first, last = rows.index[[0, -1]] + 2  # as a spreadsheet counts, with the header
    assert f"{len(rows)} rows of trials.csv, from row {first} to {last}" in words
    assert f"{rows.groupby('m')['values'].mean().iloc[-1]:.3g}" in words
    assert follow(":target", "1.5").get_attribute("id") == "claim-1.5"


def test_claims_are_filtered_by_verdict_manifold_and_text(page):
    claims = pd.read_csv(FULL / "claims.csv")
    visit(page, FULL / "report.html")
    page.get_by_role("link", name="inconclusive").click()
    playwright.expect(shown_claims(page)).to_have_count(sum(claims.verdict == "inconclusive"))
    assert shown_claims(page).locator(".why").count() == shown_claims(page).count()
    page.select_option("[name=verdict]", "")
    page.select_option("[name=manifold]", "ellipsoid")
    own = claims[claims.manifold == "ellipsoid"]
    assert shown_claims(page).count() == len(own)
    page.fill("[name=text]", "Condition HEAT")
    assert shown_claims(page).count() == 0
    page.fill("[name=text]", "PRINTED exponent")
    count = sum(own.claim.str.contains("printed exponent"))
    assert shown_claims(page).count() == count > 0
    shown_claims(page).first.locator("a").click()
    assert "printed exponent" in page.inner_text("tr:target")
    page.go_back()
    playwright.expect(shown_claims(page)).to_have_count(count)


def test_a_link_to_a_claim_outranks_the_filter_and_paper_has_no_controls(page):
    visit(page, FULL / "dww-2/dww-2.html", "?manifold=torus")
    page.locator("#lead").get_by_role("link", name="1.1").click()
    playwright.expect(page.locator("[id='claim-1.1']")).to_be_visible()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 720, "height": 1000})  # A4, less its margins
    assert not page.locator("nav").is_visible() and not page.locator("select").first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 720


def test_a_contradicted_claim_comes_first_and_text_stays_text(page, toy):
    assert toy("run toy --out my#run --set rate=0.8") == 1
    texts = crawl(page, "my#run")
    assert texts["report"].index("is contradicted") < texts["report"].index("The theorems")
    assert all(toy_study.HOSTILE in text for text in texts.values())
    visit(page, "my#run/report.html")
    page.locator(".alert a").click()
    assert "contradicted" in page.inner_text("tr:target")
    assert page.inner_text("pre").endswith("--set rate=0.8")


def test_a_run_that_crashed_and_was_stopped_says_so_first(page, toy):
    def interrupted(rng):
        raise KeyboardInterrupt

    claims = [Claim("Late", Series({}, "repeat", "x"), 0, 1)]
    section = Section("s", "", "", "", Sweep("s", interrupted, [{}], 2), claims=claims)
    late = Result("very late", "", [lambda *_: section])
    Path("raise").touch()
    with pytest.raises(KeyboardInterrupt):
        run_results([late, toy_study.results()["toy"]], out="run", jobs=1)
    texts = crawl(page, "run")
    first = texts["report"].partition("The theorems")[0]
    assert "lacks very-late" in first and "lacks 6 trials" in first and "Crashed" in first
    assert "not judged" in texts["toy"]


def test_a_run_of_format_1_gets_the_same_pages(page, tmp_path):
    run = shutil.copytree(ROOT / "tests/stored/format-1-results", tmp_path / "run")
    assert command.invoke(["report", str(run), "--jobs", "1"]) == 0
    text = crawl(page, run)["wang-3"]
    assert "not met" in text and "manifold-lab run views" in text
    assert "manifold-lab run eigenvalues" in text  # its sections lie in several folders
