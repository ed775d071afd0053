import pytest

from eps_core.conditioning.models.table import MODELS
from tests.conditioning.models.attentive import Attentive


@pytest.fixture
def attentive(monkeypatch):
    """The one row that a new model needs."""
    monkeypatch.setitem(MODELS, Attentive.key, Attentive())
