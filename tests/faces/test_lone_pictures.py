import threading

import numpy as np

from pictrait.faces.scorer.backbone import EMBEDDING, FEATURES, backbone_spec
from pictrait.runtime.inference import cpu
from pictrait.runtime.inference.hardware import safe_weight_bits
from pictrait.runtime.settings import Settings


def test_lone_pictures_come_to_use_several_cores_and_their_features_stay_the_same(portrait, monkeypatch):
    opened, really_open = [], cpu._open
    monkeypatch.setattr(cpu, "usable_cores", lambda: 3)
    monkeypatch.setattr(cpu, "_open", lambda model, threads: opened.append(threads) or really_open(model, threads))
    engine = cpu.load_cpu_engine(backbone_spec(), Settings.load().cache, safe_weight_bits())
    crop = portrait[None, :224, :224].copy()
    first, *_ = (engine(crop) for _ in range(3))
    assert opened == [1]
    engine(crop)
    for thread in threading.enumerate():
        if thread.name == "second session":
            thread.join()
    assert opened == [1, 3]
    later = engine(crop)
    np.testing.assert_array_equal(later[FEATURES], first[FEATURES])
    np.testing.assert_allclose(later[EMBEDDING], first[EMBEDDING], atol=1e-5)
