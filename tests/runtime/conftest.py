import pytest

from tests.runtime.sharing import compiled


@pytest.fixture(scope="package")
def bundles(tmp_path_factory):
    """A bundle for each class that opens one, by the class's name."""
    return compiled(tmp_path_factory.mktemp("bundles"))
