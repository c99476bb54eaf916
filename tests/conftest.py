import gc
import os

from hypothesis import settings

# Matrices here are tiny, and test processes run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Looking for garbage among the imported libraries took a tenth of the time."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_terminal_summary(terminalreporter):
    reasons = " ".join(str(report.longrepr) for report in terminalreporter.stats.get("skipped", []))
    if missing := [name for name in ("Chromium", "Firefox", "WebKit") if f"{name} is not installed" in reasons]:
        terminalreporter.write_line(f"Browsers left out, as they are not installed: {', '.join(missing)}", yellow=True)
