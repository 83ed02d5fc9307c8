"""Fails unless the wheel holds exactly the source folders' modules and data files, and the pytest plugin."""

import subprocess
import sys
import zipfile
from pathlib import Path

folders = [link.name for link in Path(".typing/minepot").iterdir() if link.is_symlink()]
tracked = subprocess.check_output(["git", "ls-files", *folders], text=True).splitlines()
expected = {f"minepot/{path}" for path in tracked} | {"pytest_minepot/__init__.py"}
packed = {name for name in zipfile.ZipFile(sys.argv[1]).namelist() if ".dist-info/" not in name}
if packed != expected:
    sys.exit(f"Missing from the wheel: {sorted(expected - packed)}. Stray: {sorted(packed - expected)}.")
print(f"The wheel holds all {len(packed)} files.")
