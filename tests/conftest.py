from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The real collections, which are other people's and so live beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data is not beside this checkout")
    return folder
