import pytest

from pictrait.faces.finding.cascade import Cascade
from pictrait.faces.finding.loading import FILE_NAME
from pictrait.faces.finding.yunet import YuNet
from pictrait.faces.scorer.backbone import backbone_of, backbone_spec
from pictrait.runtime.inference.in_process import load_engine
from pictrait.runtime.settings import Settings
from tests.faces.photos import portrait_pixels


@pytest.fixture(scope="session")
def engine():
    return load_engine(backbone_spec(), Settings.load().cache)


@pytest.fixture(scope="session")
def backbone(engine):
    return backbone_of(engine)


@pytest.fixture(scope="session")
def portrait():
    return portrait_pixels()


@pytest.fixture(scope="session")
def yunet(test_data):
    return YuNet(test_data / "yunet" / FILE_NAME)


@pytest.fixture(scope="session", params=["yunet", "cascade"])
def detector(request):
    return request.getfixturevalue("yunet") if request.param == "yunet" else Cascade()
