import itertools
import math
import re

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from biodraft.metrics.findings import FINDINGS
from biodraft.metrics.labeller import mentions, reads_as_normal, stated_findings
from biodraft.modeling.tmrgm.composition import QUALIFIERS, Call, compose
from biodraft.modeling.tmrgm.configuration_finding_reporter import FindingReporterConfig
from biodraft.modeling.tmrgm.decisions import decide
from biodraft.modeling.tmrgm.modeling_finding_reporter import FindingReporter, Member, cells

BACKBONE = {"hidden_size": 8, "num_attention_heads": 1, "patch_size": 14}


def config(**settings):
    tiny = {"backbone_settings": BACKBONE, "layers": [1], "patch_size": 4, "hidden_size": 8, "members": 2, "dropout": 0}
    return FindingReporterConfig(**tiny | settings)


def draft(scores, p_normal=0.1, frontal=True, sensitivity=None, weak=("pneumothorax",), side=(0.9, 0.05, 0.05)):
    line = {"slope": 1.0, "intercept": 0.0}
    calibration = {
        name: line | {"threshold": None if name in weak else 0.3, "qualifiers": ["side"]} for name in FINDINGS
    }
    settings = config(calibration=calibration | {"normal": line | {"threshold": 0.5, "by_sensitivity": [0.0, 1.0]}})
    odds = np.array([p_normal, *(scores.get(name, 0.01) for name in settings.label_names)])
    sides = {"side": np.tile(side, (len(FINDINGS), 1))}
    return decide(settings, np.log(odds / (1 - odds)), sides, np.zeros((len(FINDINGS), 1, 2, 2)), frontal, sensitivity)


def test_cells_are_means_of_their_patches():
    assert cells(torch.arange(36.0).view(1, 36, 1)).tolist() == [[3.5, 5.5, 7.5, 15.5, 17.5, 19.5, 27.5, 29.5, 31.5]]


@torch.no_grad()
def test_a_logit_is_one_softmax_over_the_patches_of_all_real_views():
    torch.manual_seed(0)
    member, patches, mask = Member(config()).eval(), torch.randn(1, 3, 9, 4), torch.tensor([[True, True, False]])
    hidden = member._in_context(patches[0, :2]).flatten(0, 1)
    weights = [math.exp(member.attention(patch)[1]) for patch in hidden]
    expected = sum(weight * member.value(patch)[1] for weight, patch in zip(weights, hidden, strict=True)) / sum(
        weights
    )
    assert_close(member(patches, mask, mask).logits[0, 1], expected)


def test_a_member_learns_nothing_from_its_own_fold():
    model = FindingReporter(config(label_names=["nodule"]))
    model(patches=torch.randn(2, 1, 9, 4), labels=torch.ones(2, 2), folds=torch.tensor([0, 0])).loss.backward()
    assert [bool(member.value.bias.grad.any()) for member in model.members] == [False, True]


def test_it_overfits_a_local_finding_and_points_at_it():
    torch.manual_seed(0)
    model, patches = FindingReporter(config(label_names=["nodule"])), torch.randn(16, 1, 36, 4) / 4
    patches[range(8), 0, range(8), 0] += 4
    labels = torch.tensor([[0.0, 1.0]] * 8 + [[1.0, 0.0]] * 8)
    optimizer = torch.optim.Adam(model.members.parameters(), 2e-2)
    for _ in range(60):
        model(patches=patches, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    reading = model.eval().attend(patches, torch.ones(16, 1, dtype=torch.bool))
    assert (reading.logits.mean(1) > 0).float().equal(labels)
    hottest = reading.evidence.mean(1)[:8, 0, 0].argmax(-1)
    assert all(abs(spot % 6 - n % 6) <= 1 and abs(spot // 6 - n // 6) <= 1 for n, spot in enumerate(hottest.tolist()))


@pytest.mark.parametrize("finding", FINDINGS)
def test_every_wording_of_a_finding_states_it_and_nothing_else(finding):
    for values in itertools.product(*([*values, ""] for values in QUALIFIERS.values())):
        call = Call(finding, 0.4, None, dict(zip(QUALIFIERS, values, strict=True)))
        sentences = compose(config(), False, [call], [], None, True)
        assert [stated_findings(sentence.text) for sentence in sentences] == [[finding], [finding]], sentences
        assert all(re.fullmatch(r"[A-Z][a-zA-Z]*(?: \(?[a-zA-Z]+\)?)*\.", sentence.text) for sentence in sentences)
        assert sentences[0].text != sentences[1].text


def test_text_never_contradicts_the_labels():
    random = np.random.default_rng(0)
    for _ in range(200):
        drafted = draft(
            dict(zip(FINDINGS, random.beta(0.3, 4, len(FINDINGS)).clip(1e-3), strict=True)), random.random()
        )
        text = f"{drafted.findings} {drafted.impression}"
        denied = {finding for finding, status in mentions(text) if status == "absent"}
        assert set(stated_findings(text)) == set(drafted.called) >= set(stated_findings(drafted.impression))
        assert denied.isdisjoint([*drafted.called, *drafted.not_assessed])
        assert reads_as_normal(text) == drafted.normal


def test_a_report_in_full():
    drafted = draft({"pleural effusion": 0.8, "blunted costophrenic angle": 0.6, "cardiomegaly": 0.2, "opacity": 0.35})
    assert drafted.findings == (
        "There is pulmonary opacity in the left lung. There is left pleural effusion. "
        "There is no pulmonary vascular congestion."
    )
    assert drafted.impression == "Left pleural effusion. Pulmonary opacity in the left lung (low confidence)."


def test_a_weak_finding_is_neither_stated_nor_denied():
    drafted = draft({"pleural effusion": 0.01, "pneumothorax": 0.9}, 0.8, weak=("pleural effusion", "pneumothorax"))
    assert drafted.not_assessed == ("pleural effusion", "pneumothorax")
    assert not re.search("effusion|pneumothorax", drafted.findings + drafted.impression)


@pytest.mark.parametrize("unsure", [{"frontal": False}, {"side": (0.5, 0.4, 0.1)}])
def test_no_side_is_stated_from_a_lateral_view_or_a_guess(unsure):
    assert draft({"pleural effusion": 0.8}, **unsure).impression == "Pleural effusion."


def test_a_higher_sensitivity_withholds_normal():
    assert draft({"nodule": 0.2}, 0.7).normal
    strict = draft({"nodule": 0.2}, 0.7, sensitivity=0.9)
    assert (strict.normal, strict.findings.startswith("Possible pulmonary nodule")) == (False, True)
