import pytest

from biodraft.metrics.findings import findings_from_tags, observations
from biodraft.metrics.labeller import label_report

EFFUSION = "pleural effusion"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Small left effusion.", {EFFUSION: "present"}),
        ("No pneumothorax or effusion.", {"pneumothorax": "absent", EFFUSION: "absent"}),
        ("No pneumothorax, but a small effusion.", {"pneumothorax": "absent", EFFUSION: "present"}),
        ("The effusion has resolved.", {EFFUSION: "absent"}),
        ("No change in the effusion.", {EFFUSION: "present"}),
        ("An effusion cannot be excluded.", {EFFUSION: "uncertain"}),
        ("Opacity may be atelectasis.", {"opacity": "present", "pulmonary atelectasis": "uncertain"}),
        ("The heart is not enlarged.", {"cardiomegaly": "absent"}),
        ("The heart is mildly enlarged.", {"cardiomegaly": "present"}),
        ("A pericardial effusion.", {}),
        ("Evaluate for pneumonia.", {}),
        ("", {}),
    ],
)
def test_negation_and_doubt(text, expected):
    assert label_report(text) == expected


def test_synonyms_merge():
    assert findings_from_tags(["Pulmonary Emphysema/mild", " Cardiac Shadow/ enlarged"]) == [
        "cardiomegaly",
        "emphysema",
    ]


def test_a_device_alone_is_no_finding_in_chexpert():
    assert observations(["catheters, indwelling"]) == ["No Finding", "Support Devices"]
