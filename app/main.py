"""Entry point of `panel serve app`, run once for each visitor."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # a clone need not be installed

from app.dashboard.server import built_in_library, create_app

create_app(built_in_library()).servable(title="prml5", location=False)
