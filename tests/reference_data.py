"""Reference data lives beside the checkout. Tests that need it are skipped without it."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_reference_data = pytest.mark.skipif(not DATA.is_dir(), reason="no ../shared/data")
