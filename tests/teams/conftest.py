import pytest

from tests.stage import Stage


@pytest.fixture
def colleague(tmp_path_factory):
    """Another person, with a project and a store of their own."""
    with Stage(tmp_path_factory.mktemp("colleague")) as other:
        yield other
    assert other.errors() == ""
