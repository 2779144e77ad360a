"""Take the README's picture of the desk: `python -m benchmarks.desk_picture`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.desk_server import serving
from contrasta.document import FactCheck, Ruling
from contrasta.evidence import Store

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "desk.png"
FACT_CHECK = FactCheck(
    "El agua del grifo de Valdecierzo provoca pérdida de memoria",
    "https://lupa.example/agua-valdecierzo",
    publisher="La Lupa",
    rating="Falso",
    veracity=Ruling.FALSE,
    date="2024-03-12",
)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        db = Path(scratch, "desk.db")
        Store(db).add([FACT_CHECK])
        with serving(db) as (address, _):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 1060}, locale="en")
            page.goto(address)
            page.get_by_role("button", name="Try an example").click()
            page.wait_for_url("**/items/1")
            article = page.locator("article").bounding_box()
            clip = {"x": 0, "y": 0, "width": 1280, "height": article["y"] + article["height"] + 14}
            page.screenshot(path=PICTURE, full_page=True, clip=clip)
    print(PICTURE)


if __name__ == "__main__":
    main()
