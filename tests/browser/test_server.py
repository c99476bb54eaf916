"""A class on one Panel server."""

import gc
import socket
import time

import panel as pn
import pytest

from prml5.dashboard.server import create_app
from prml5.dashboard.session import Session
from prml5.state.typeset import built_in_library
from tests.browser.pages import desktop_readouts, new_tab, readouts, wait_until

VISITORS = 20
LINKS = ["?demo=regression&preset=4", "?demo=mdn&preset=3", "?demo=bayes&preset=4", "?demo=bayes&preset=5"]


def sessions():
    gc.collect()
    return sum(type(thing) is Session for thing in gc.get_objects())


def wait_for(condition):
    for _ in range(120):
        if condition():
            return True
        time.sleep(0.5)
    return False


@pytest.fixture
def own_server(caplog):
    """It runs in this process, so that the test can see what it holds."""
    caplog.set_level("WARNING", "panel")  # captured records would keep the sessions alive
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {"check_unused_sessions_milliseconds": 500, "threaded": True, "show": False, "location": False}
    thread = pn.serve(lambda: create_app(built_in_library()), port, "127.0.0.1", f"127.0.0.1:{port}", **options)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    assert wait_for(listening)
    yield f"http://127.0.0.1:{port}/"
    thread.stop()


def test_twenty_visitors_get_their_own_results_and_leave_nothing_behind(open_page, own_server):
    before = sessions()
    links = [f"{LINKS[index % len(LINKS)]}&seed={10 * index}" for index in range(VISITORS)]
    pages = [open_page(own_server + links[0])]
    pages += [new_tab(pages[0].context, own_server + link) for link in links[1:]]  # to a server, a tab is a visitor
    assert sessions() == before + VISITORS
    for page in pages:
        page.evaluate("document.querySelector('header [data-command=seed]').click()")
    for link, page in zip(links, pages, strict=True):
        assert readouts(wait_until(page)) == desktop_readouts(f"{link[:-1]}1")
    for page in pages:
        page.close()
    assert wait_for(lambda: sessions() <= before)
