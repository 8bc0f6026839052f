"""These tests run the plotting package from its source, and need no build."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

sys.path.insert(0, str(ROOT / "plots"))
