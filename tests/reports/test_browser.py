import shutil

import pytest

from lemmata.reports.site import write_pages

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
PATIENCE = 300_000


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, timeout=PATIENCE)


@pytest.fixture(scope="module")
def site(run, hostile, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_pages(run, folder)
    write_pages(hostile, folder / "hostile")
    return folder


@pytest.fixture
def page(browser):
    """It fails the test on any console message, dialog, or request that is not for a file."""
    page, complaints = browser.new_page(offline=True), []
    page.set_default_timeout(PATIENCE)
    for event in ("console", "pageerror", "requestfailed"):
        page.on(event, lambda complaint: complaints.append(complaint))
    page.on("dialog", lambda dialog: (complaints.append(dialog), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith("file:") or complaints.append(r.url))
    yield page
    page.close()
    assert complaints == []


def shown(page):
    return page.locator("#all tbody tr:visible a.id").all_text_contents()


def test_search_and_filters(page, site, run):
    page.goto((site / "index.html").as_uri())
    assert len(shown(page)) == len(run["claims"])
    page.get_by_label("search").fill("SPLIT_lowers rebagliati")
    assert shown(page) == ["sse.split_lowers", "sse.proper_split_lowers"]
    page.get_by_label("verdict").select_option("refuted")
    assert shown(page) == ["sse.split_lowers"]
    page.get_by_label("evidence").select_option("proved")
    assert shown(page) == []
    assert page.locator("output").text_content() == f"0 of {len(run['claims'])}"
    page.get_by_label("verdict").select_option("")
    assert shown(page) == ["sse.proper_split_lowers"]


def test_from_the_overview_to_a_witness_its_repair_and_back(page, site):
    page.goto((site / "index.html").as_uri())
    page.locator("#all").get_by_role("link", name="sse.split_lowers").click()
    page.get_by_text("The script, ").click()
    assert page.get_by_text("def is_partition").is_visible()
    page.get_by_role("link", name="sse.proper_split_lowers").click()
    page.wait_for_url("**/sse.proper_split_lowers.html")
    page.get_by_role("link", name="All claims").click()
    page.locator(".axioms .refuted").first.click()
    page.wait_for_url("**/claims/*.html")
    assert "The claim is false" in page.locator(".banner").first.text_content()


def test_nothing_overflows_a_phone_and_no_users_text_runs(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    files = [site / "index.html", *(site / "hostile").rglob("*.html")]
    files += [
        site / "claims/sse.proper_split_lowers.html",
        *sorted(site.glob("claims/*.html"))[::6],
    ]
    for file in files:
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, file.name
