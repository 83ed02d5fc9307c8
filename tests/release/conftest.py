import pytest

from tests.release.surface import RELEASES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of each release in turn."""
    return request.param
