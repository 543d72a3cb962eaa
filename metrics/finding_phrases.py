"""How reports word each finding, as regular expressions over one lower-case clause.

Where a phrase has two parts, a negation counts if it reaches the end of the phrase: "the heart is not enlarged".
"""

import re

# Stops at a conjunction or comma, so that "normal heart size and enlarged hila" is not an enlarged heart.
_GAP = r"(?: (?!(?:and|with|or|normal|without|unremarkable)\b)[\w/.-]+){0,%d}? "


def _near(first: str, second: str, words: int = 4) -> str:
    """Both, in either order, with at most `words` between them."""
    gap = _GAP % words
    return rf"(?:{first})\w*{gap}(?:{second})|(?:{second})\w*{gap}(?:{first})"


def _together(first: str, second: str) -> str:
    """`first`, in a clause that also holds `second`."""
    return rf"(?:{first})(?=.*(?:{second}))|(?:{second}).*?\b(?:{first})"


_HEART = r"heart(?! failure)|cardiac|cardio ?mediastinal"
_SPINE = r"spine|spinal|vertebra|thoracolumbar|end ?plate|dis[ck]\b|t-spine"
_DIAPHRAGM = r"(?:hemi-?)?diaphragm"
_CALCIFIED = r"calcified|calcific"

_PHRASES = {
    "airspace disease": r"air[ -]?space (?:disease|process)",
    "atherosclerosis": r"atherosclero|atheromat",
    "blunted costophrenic angle": r"blunt(?:ed|ing)",
    "calcified granuloma": _near(_CALCIFIED, r"granuloma(?!tous)", 6),
    "calcinosis": rf"(?<!atherosclerotic )(?:calcification|(?:{_CALCIFIED})\b(?!{_GAP % 6}granuloma(?!tous)))",
    "cardiomegaly": "cardiomegal|" + _near(_HEART, r"enlarge|large\b|borderline"),
    "catheters, indwelling": r"catheter|picc|(?:central|venous|ij|jugular|subclavian) line|(?:medi)?port\b|"
    r"port-?a-?cath|" + _together(r"tip\b", r"svc|cavoatrial|vena cava"),
    "cicatrix": r"scar|cicatri",
    "consolidation": r"consolidat",
    "deformity": r"deformit|wedging",
    "degenerative spine": r"spondylosis|osteophyt|" + _together(r"degenerat|spur|djd", _SPINE),
    "density": r"densit(?:y|ies)",
    "elevated diaphragm": r"eventration|" + _near("elevat", _DIAPHRAGM),
    "emphysema": r"(?<!subcutaneous )emphysem",
    "enlarged mediastinum": _near("wide|enlarge|prominen", r"mediastin(?:um|al(?= contour| silhouette| wide))", 3),
    "flattened diaphragm": _near("flatten", _DIAPHRAGM),
    "fractures, bone": r"fractur",
    "granulomatous disease": r"granulomatous|granuloma",
    "hernia, hiatal": r"hiat(?:al|us) hernia",
    "hyperdistention": r"hyper-? ?(?:inflat|expan|aerat|disten)|over-? ?(?:inflat|expan)",
    "hypoinflation": r"(?:hypo|under)-? ?(?:inflat|ventilat|aerat|expan)|"
    + _near(r"low(?:er)?\b(?! lobe)|decreas|diminish|reduced", "volumes", 4),
    "implanted medical device": r"pacemaker|pacer|pacing|defibrillator|a?icd\b|generator|prosthe|stents?\b|"
    r"\w*stimulator|device|valve replacement",
    "infiltrate": r"infiltrat",
    "lung markings": r"marking|crowding",
    "mass": r"mass(?:es)?\b",
    "nodule": r"nodules?\b",
    "opacity": r"opaci",
    "pleural effusion": r"(?<!pericardial )(?<!joint )effusion|pleural fluid",
    "pleural thickening": _near("pleura", "thicken", 2) + r"|(?:apical|pleural) cap",
    "pneumonia": r"(?:broncho)?pneumonia",
    "pneumothorax": r"\w*pneumothora|pleural air",
    "pulmonary atelectasis": r"atelecta|" + _near("collapse", "lobe|lobar|lung"),
    "pulmonary congestion": r"congest(?:ion|ed)|cephalization|"
    + _near(r"vascula|venous", r"prominen|engorge|redistribution", 3),
    "pulmonary disease, chronic obstructive": r"copd|obstructive (?:\w+ )?disease",
    "pulmonary edema": r"(?<!tissue )o?edema",
    "scoliosis": r"\w*scolio|(?:dextro|levo)-? ?curv|" + _near("curvature", _SPINE),
    "surgical instruments": r"clips?\b|staples",
    "tortuous aorta": r"tortuo|unfold|" + _together("ectatic|ectasia", "aort"),
    "tube, inserted": r"tubes?\b|tracheostomy",
}
PHRASES = {finding: re.compile(rf"\b(?:{phrase})\w*") for finding, phrase in _PHRASES.items()}

NORMAL_HEART = re.compile(
    r"\b(?:heart|cardiac|cardio ?mediastinal)\b.*\b(?:normal|unremarkable)|\bnormal (?:\w+ )?(?:heart|cardiac)"
)
