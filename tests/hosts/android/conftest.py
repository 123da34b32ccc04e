from contextlib import closing

import pytest

import fernc
from fernc.model.paper import TextureModel
from tests.hosts.android.host import AndroidHost
from tests.hosts.android.jvm import build_platform
from tests.hosts.every_host import MODELS
from tests.models import random_fields


@pytest.fixture(scope="session")
def platform(tmp_path_factory):
    return build_platform(tmp_path_factory.mktemp("platform"))


@pytest.fixture(scope="session")
def host(platform):
    with closing(AndroidHost(platform)) as opened:
        yield opened


@pytest.fixture(scope="session")
def es3_host(platform):
    """Most phones give an ES 3 context to an app that asks for 2.0."""
    with closing(AndroidHost(platform, "3.0")) as opened:
        yield opened


@pytest.fixture(scope="session")
def road(tmp_path_factory):
    fields = random_fields(ferns=5, tests=3) | {"name": "road", "classes": ["verge", "road"]}
    folder = tmp_path_factory.mktemp("road")
    return fernc.compile(TextureModel(**fields), folder, targets=["android"]).bundle


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    return fernc.compile(MODELS["awkward"](), folder, targets=["android"]).bundle


@pytest.fixture
def model(host, road):
    host.install(road)
    yield host.open(road)
    assert host.gl.glGetError() == 0
