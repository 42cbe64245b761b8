"""Opens pages in Chromium, wide, narrow and as printed: check_pages.py PAGE.html...

A page fails if it asks for another file, logs an error, has a picture that does not load, or is wider than the window.
A picture of each view and a PDF are saved beside it.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

# A4 less its margins is about 700 pixels wide.
WIDTHS = {"wide": 1400, "narrow": 375, "print": 700}
FAULTS = """(isPrinted) => {
    const faults = [], width = document.documentElement.clientWidth;
    if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
    for (const image of document.images) if (!image.naturalWidth) faults.push("a picture does not load");
    for (const part of isPrinted ? document.querySelectorAll("table, svg, pre, img") : [])
        if (part.getBoundingClientRect().right > width + 1) faults.push(`a ${part.tagName} is cut off`);
    if (document.body.innerText.length < 200) faults.push("there is hardly any text");
    return faults;
}"""


def faults(browser: Browser, file: Path, view: str) -> list[str]:
    page = browser.new_page(viewport={"width": WIDTHS[view], "height": 900})
    found: list[str] = []
    own = (file.as_uri(), "data:")
    page.on("request", lambda asked: None if asked.url.startswith(own) else found.append(asked.url))
    page.on("console", lambda message: found.append(message.text))
    page.emulate_media(media="print" if view == "print" else "screen")
    page.goto(file.as_uri())
    found += page.evaluate(FAULTS, view == "print")
    page.screenshot(path=file.with_suffix(f".{view}.png"), full_page=True)
    if view == "print":
        page.pdf(path=file.with_suffix(".pdf"), format="A4")
    page.close()
    return [f"{file.name}, {view}: {fault}" for fault in found]


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        files = [Path(name).absolute() for name in sys.argv[1:]]
        found = [fault for file in files for view in WIDTHS for fault in faults(browser, file, view)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
