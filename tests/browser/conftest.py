import os
import shutil
import socket
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from benchmarks.chromium import LAPTOP, panel_server
from build import chromium
from prml5.site.builder import build_site
from prml5.state.lectures import with_lecture
from tests.browser.host import hosting
from tests.browser.pages import new_tab, stored, wait_until, with_snapshot
from tests.browser.warm import ONE_PROCESS, hold_machine_code, leave, origin
from tests.support import LIBRARY, require_browser

PATIENCE = 180_000
"""Milliseconds. Only a failing test waits this long."""
expect.set_options(timeout=PATIENCE)

LECTURE = """title = "Week <9>"
[[preset]]
base = "bayes/band"
caption = "Mind <b>this</b> $x^2$."
settings = { gap = 0.2 }
fragment = "add=0.5,1"
[[preset]]
base = "regression/three-units"
[[preset]]
base = "text"
title = 'On $\\alpha$'
"""


def build_once(tmp_path_factory, name, build):
    """A host's folder that all test processes share. `build` writes the site into the folder that it is given."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            scratch = tmp_path_factory.mktemp("building")
            build(scratch / "notes" / "prml5")
            scratch.rename(folder)
    return folder


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    ready_made = os.environ.get("PRML5_TEST_SITE")
    build = partial(shutil.copytree, ready_made) if ready_made else partial(build_site, LIBRARY)
    return build_once(tmp_path_factory, "host", build)


@pytest.fixture(scope="session")
def built_lecture(tmp_path_factory):
    """Another release: a lecture, and only a few other presets, since each takes time to build."""
    lecture = tmp_path_factory.mktemp("lecture") / "week.toml"
    lecture.write_text(LECTURE)
    few = {name: replace(demo, presets=demo.presets[:3]) for name, demo in list(LIBRARY.demos.items())[:3]}
    library = with_lecture(replace(LIBRARY, demos=few, notes_url="../five.html#s{section}"), lecture)
    return build_once(tmp_path_factory, "lecture-host", partial(build_site, library))


@pytest.fixture
def hosts():
    """They stop after the pages have closed, which would otherwise complain of the downloads still under way."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def site(built, hosts):
    return hosts.enter_context(hosting(built))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def serving(target="app", port=None, **options):
    """`panel serve`, as a user runs it."""
    command = [sys.executable, "-m", "panel", "serve", target, f"--port={port or free_port()}", "--address=localhost"]
    return panel_server(command, **options)


@pytest.fixture(scope="session")
def server():
    with serving() as url:
        yield url


@pytest.fixture(params=["site", "server"])
def url(request):
    return request.getfixturevalue("warm_url" if request.param == "site" else "server")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        require_browser("Chromium", chromium() or Path(playwright.chromium.executable_path).exists())
        yield playwright.chromium.launch(**ONE_PROCESS)


@contextmanager
def watching(context, url, complaints, errors_expected=False):
    """Adds to `complaints` when a page logs an error, unless told to expect that, or asks another host."""
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE)
    own = (origin(url), "data:", "blob:")
    listeners = {"request": lambda request: request.url.startswith(own) or complaints.append(request.url)}
    if not errors_expected:
        listeners["console"] = lambda message: message.type == "error" and complaints.append(message.text)
        listeners["weberror"] = lambda error: complaints.append(str(error.error))
    for event, listener in listeners.items():
        context.on(event, listener)
    yield context
    for event, listener in listeners.items():
        context.remove_listener(event, listener)


@pytest.fixture(scope="session")
def returning(browser, built, tmp_path_factory):
    """A visitor whose browser has stored the site and its snapshot, so that their tabs start quickly."""
    profile = tmp_path_factory.mktemp("profile")  # only a profile on disk keeps compiled code
    context = browser.browser_type.launch_persistent_context(profile, viewport=LAPTOP, **ONE_PROCESS)
    with hosting(built) as host, watching(context, host.url, complaints := []):
        host.context, host.complaints = context, complaints
        hold_machine_code(context.pages[0], host)
        with context.new_page() as page:
            page.goto(host.url)
            with_snapshot(stored(wait_until(page)))
        yield host
        context.close()


@pytest.fixture
def open_tab(returning):
    """Opens a link in a new tab of that visitor's. Afterwards their browser forgets what they did."""
    yield lambda link, state="ready", viewport=None: new_tab(returning.context, returning.url + link, state, viewport)
    leave(returning.context, returning.url, forgetting="local_storage")
    complaints, returning.complaints[:] = [*returning.complaints], []
    assert not complaints


@pytest.fixture
def unused_tabs():
    """By the address of their site, the ways to open a tab that this test has not yet used."""
    return {}


@pytest.fixture
def warm_url(returning, open_tab, unused_tabs):
    """The site's address. The first plain page that a test opens there is the returning visitor's."""
    unused_tabs[returning.url] = open_tab
    return returning.url


@pytest.fixture(scope="session")
def shared_profile(browser, built):
    """Gives the profile that blocks service workers, or the one that allows them."""

    @cache
    def profile(service_workers):
        context = browser.new_context(viewport=LAPTOP, service_workers=service_workers)
        with hosting(built) as host:
            hold_machine_code(context.new_page(), host)
        return context

    return profile


@pytest.fixture
def open_page(browser, shared_profile, unused_tabs, hosts):
    """Opens pages, each as another visitor. The test fails on a complaint.

    A visitor has a shared profile if one is free. With `alone` they never do, as when the test changes its clock.
    """
    complaints, taken = [], set()

    def open_one(
        url, state="ready", errors_expected=False, viewport=None, service_workers="block", alone=False, **rest
    ):
        address = url.partition("?")[0]
        if address in unused_tabs and not (errors_expected or alone or rest) and service_workers == "block":
            return unused_tabs.pop(address)(url.removeprefix(address), state, viewport)
        if alone or rest or service_workers in taken:
            context = browser.new_context(viewport=viewport or LAPTOP, service_workers=service_workers, **rest)
            visits.enter_context(context)
        else:
            taken.add(service_workers)
            context = shared_profile(service_workers)
            visits.callback(leave, context, url, forgetting="all")
        visits.enter_context(watching(context, url, complaints, errors_expected))
        return new_tab(context, url, state, viewport)

    with ExitStack() as visits:
        yield open_one
    assert not complaints
