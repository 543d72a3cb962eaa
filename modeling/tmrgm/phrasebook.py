"""The wording of the finding reporter's sentences. A checkpoint keeps its own copy, in config.json, to edit.

A finding's entry has its sentence in `findings` and in `impression`. These may hold {severity}, {side} and {place},
which stay empty where the model isn't sure. `grades` are its words for slight and marked. It is left unsaid beside any
finding that it is `part_of`, and if `incidental` it reaches the Impression only when nothing else does.
"""

from typing import Any


def entry(findings: str, impression: str, **options: Any) -> dict[str, Any]:
    return {"findings": findings, "impression": impression, **options}


def plain_entry(label: str) -> dict[str, Any]:
    """For a label that a user's own data adds."""
    return entry(f"The study shows {label}", label)


def _in_lung(noun: str, **options: Any) -> dict[str, Any]:
    return entry(f"There is {{severity}} {noun} {{place}}", f"{{severity}} {noun} {{place}}", **options)


_SIZES = ["small", "sizeable"]
_AIRSPACE = ["airspace disease", "opacity"]
_GRANULOMAS = ["calcified granuloma", "granulomatous disease"]

# In the order of a report: heart and vessels, lungs, pleura, diaphragm, devices, bones.
PHRASEBOOK = {
    "cardiomegaly": entry("The heart is enlarged", "{severity} cardiomegaly"),
    "enlarged mediastinum": entry("The mediastinum is widened", "widened mediastinum"),
    "tortuous aorta": entry("The thoracic aorta is tortuous", "tortuous aorta", incidental=True),
    "atherosclerosis": entry("The aorta is atherosclerotic", "aortic atherosclerosis", incidental=True),
    "pulmonary congestion": entry("There is {severity} pulmonary vascular congestion", "vascular congestion"),
    "pulmonary edema": entry("There is {severity} pulmonary edema", "{severity} pulmonary edema"),
    "hypoinflation": entry("The lung volumes are low", "low lung volumes", incidental=True),
    "hyperdistention": entry("The lungs are hyperexpanded", "hyperexpanded lungs"),
    "emphysema": entry("There are changes of emphysema", "emphysema"),
    "pulmonary disease, chronic obstructive": entry("There are changes of COPD", "COPD", part_of=["emphysema"]),
    "lung markings": entry(
        "The lung markings are prominent",
        "prominent lung markings",
        incidental=True,
        part_of=["pulmonary congestion", "pulmonary edema"],
    ),
    "opacity": entry("There is pulmonary opacity {place}", "pulmonary opacity {place}"),
    "airspace disease": _in_lung("airspace disease"),
    "infiltrate": entry("There is an infiltrate {place}", "infiltrate {place}", part_of=_AIRSPACE),
    "consolidation": _in_lung("consolidation", part_of=_AIRSPACE),
    "pneumonia": entry("The appearance {place} is that of pneumonia", "pneumonia {place}"),
    "density": entry("There is a density {place}", "density {place}", part_of=[*_AIRSPACE, "nodule", "mass"]),
    "pulmonary atelectasis": _in_lung("atelectasis"),
    "cicatrix": _in_lung("parenchymal scarring"),
    "nodule": entry("There is a nodule {place}", "pulmonary nodule {place}"),
    "mass": entry("There is a mass {place}", "mass {place}"),
    "calcified granuloma": entry("There is a calcified granuloma {place}", "calcified granuloma", incidental=True),
    "granulomatous disease": entry(
        "There are changes of old granulomatous disease",
        "old granulomatous disease",
        incidental=True,
        part_of=_GRANULOMAS[:1],
    ),
    "calcinosis": entry(
        "There are calcifications", "calcifications", incidental=True, part_of=[*_GRANULOMAS, "atherosclerosis"]
    ),
    "pleural effusion": entry(
        "There is {severity} {side} pleural effusion", "{severity} {side} pleural effusion", grades=_SIZES
    ),
    "blunted costophrenic angle": entry(
        "There is {side} costophrenic angle blunting", "{side} costophrenic blunting", part_of=["pleural effusion"]
    ),
    "pleural thickening": entry("There is {side} pleural thickening", "{side} pleural thickening"),
    "pneumothorax": entry("There is a {side} pneumothorax", "{side} pneumothorax"),
    "elevated diaphragm": entry("There is {side} elevation of the diaphragm", "{side} diaphragmatic elevation"),
    "flattened diaphragm": entry("The diaphragm is flattened", "flattened diaphragm", incidental=True),
    "hernia, hiatal": entry("There is a hiatal hernia", "hiatal hernia"),
    "catheters, indwelling": entry("A {side} catheter is present", "{side} indwelling catheter"),
    "tube, inserted": entry("A tube is present", "indwelling tube"),
    "implanted medical device": entry("There is an implanted device", "implanted device", incidental=True),
    "surgical instruments": entry("There are surgical clips", "surgical clips", incidental=True),
    "fractures, bone": entry("There is a {side} fracture", "{side} fracture"),
    "deformity": entry("There is a bony deformity", "bony deformity", incidental=True),
    "scoliosis": entry("There is {severity} scoliosis of the spine", "{severity} scoliosis", incidental=True),
    "degenerative spine": entry(
        "There are {severity} degenerative changes of the spine", "degenerative changes of the spine", incidental=True
    ),
}

# The template. A sentence is written only if all that it `denies` is assessed and unlikely, and nothing in `unless` is
# called. "The lungs are clear" is not here: it would rule out what the model can't see.
DENIALS = [
    {"text": "The heart is normal in size", "denies": ["cardiomegaly"], "unless": []},
    {
        "text": "There is no pulmonary vascular congestion",
        "denies": ["pulmonary congestion"],
        "unless": ["pulmonary edema", "lung markings"],
    },
    {
        "text": "There is no focal airspace disease",
        "denies": ["airspace disease"],
        "unless": ["opacity", "infiltrate", "consolidation", "pneumonia", "pulmonary atelectasis", "pulmonary edema"],
    },
    {
        "text": "There is no pleural effusion",
        "denies": ["pleural effusion"],
        "unless": ["blunted costophrenic angle"],
    },
]
