"""The user's own folders. `MINEPOT_HOME` stands in for both."""

import os
from pathlib import Path

import platformdirs

HOME_VARIABLE = "MINEPOT_HOME"


def data_folder() -> Path:
    return _chosen_home() or platformdirs.user_data_path("minepot", appauthor=False)


def config_folder() -> Path:
    return _chosen_home() or platformdirs.user_config_path("minepot", appauthor=False)


def _chosen_home() -> Path | None:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home).expanduser() if home else None
