"""A `Detector` that refuses its arguments leaves nothing open."""

import pytest

import fernc
from fernc.inference import opened_bundle
from tests.models import random_keypoints


def test_a_bad_smoothing_is_refused_before_a_player_opens(tmp_path, monkeypatch):
    bundle, opened = fernc.compile(random_keypoints(), tmp_path, targets=[]).bundle, []
    monkeypatch.setattr(opened_bundle, "open_player", lambda *given: opened.append(given))
    with pytest.raises(fernc.FerncError, match="smoothing"):
        fernc.Detector(bundle, smoothing=2)
    assert opened == []
