"""The page in Chromium, if that is installed."""

import shutil

import pytest

from lipisynth import write_report

pytestmark = pytest.mark.slow

WORDS = ["क्ष", "शनिवार", "দৃষ্টিভঙ্গি", "કિંમત", "கொடு", "నిత్య", "സ്ക്രൂ", "₹500", "COVID-19के", "<b>&amp;", "W" * 200]
OFFLINE = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def tab(dataset_of, speech_of, tmp_path_factory):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs chromium")
    playwright = pytest.importorskip("playwright.sync_api")
    folder = tmp_path_factory.mktemp("browser")
    datasets = [dataset_of(folder / "words", train=WORDS), speech_of(), speech_of(keep_audio=True)]
    address, fetched, complaints = write_report(datasets, folder).as_uri(), [], []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium, args=OFFLINE.split()).new_page()
        page.set_default_timeout(180_000)
        page.on("request", lambda request: fetched.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(address)
        page.evaluate("document.fonts.ready")
        yield page
    assert [url for url in fetched if not url.startswith("data:")] == [address]
    assert complaints == []


def test_labels_are_text_in_the_embedded_fonts(tab):
    labels = "#dataset-1 figcaption > bdi"
    assert tab.locator(labels).all_text_contents() == WORDS
    tools = tab.context.new_cdp_session(tab)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    nodes = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": labels})["nodeIds"]
    used = [tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"] for node in nodes]
    assert [{font["isCustomFont"] for font in fonts} for fonts in used] == [{True}] * len(WORDS)
    assert used[0][0]["glyphCount"] == 1  # three characters, one conjunct


def test_pictures_show_and_clips_play(tab):
    assert tab.evaluate("[...document.images].filter(image => image.naturalWidth).length") == len(WORDS) + 6
    tab.click("h1")  # browsers play nothing before the reader has touched the page
    play = "a => new Promise(done => { a.onended = () => done(a.currentTime); a.play().catch(done) })"
    assert [clip.evaluate(play) > 0.2 for clip in tab.locator("audio").all()] == [True] * 6


@pytest.mark.parametrize("width", [380, 1280])
def test_nothing_sticks_out_of_the_window(tab, width):
    tab.set_viewport_size({"width": width, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
