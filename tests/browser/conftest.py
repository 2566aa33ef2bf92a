import shutil
from decimal import Decimal

import pytest
from playwright.sync_api import expect, sync_playwright

from knowledge.catalogue.updates import update_product

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
LAPTOP = {"width": 1440, "height": 900}


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("The browser tests need Chromium on the PATH.")
    expect.set_options(timeout=20_000)
    # Playwright keeps an event loop running in this thread, which Django takes for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(autouse=True)
def catalogue(chromium, transactional_db, shop):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)
    update_product("KEY-1", name="Keyboard USB", price=Decimal("150.00"), stock=40)


@pytest.fixture
def visit(chromium, live_server, client, catalogue):
    """Opens a page as someone. The test fails if its console shows an error."""
    contexts, errors = [], []

    def open_page(user, path="/inbox/", *, viewport=LAPTOP, **options):
        client.cookies.clear()
        client.force_login(user)
        context = chromium.new_context(base_url=live_server.url, viewport=viewport, **options)
        contexts.append(context)
        context.add_cookies(
            [{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}]
        )
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
