"""The findings that biodraft knows, and how the IU collection's `major` tags and CheXpert's names map to them."""

from collections.abc import Iterable

# A finding is named by its lower-case MeSH heading where it has one. Each lists the tags that code it, as `heading`
# or `heading/qualifier`.
_TAGS = {
    "airspace disease": ["airspace disease"],
    "atherosclerosis": ["atherosclerosis"],
    "blunted costophrenic angle": ["costophrenic angle/blunted", "sulcus/blunted", "pleura/blunted"],
    "calcified granuloma": ["calcified granuloma"],
    "calcinosis": ["calcinosis"],
    "cardiomegaly": ["cardiomegaly", "cardiac shadow/enlarged", "cardiac shadow/borderline"],
    "catheters, indwelling": ["catheters, indwelling"],
    "cicatrix": ["cicatrix"],
    "consolidation": ["consolidation"],
    "deformity": ["deformity"],
    "degenerative spine": [
        "spine/degenerative",
        "cervical vertebrae/degenerative",
        "thoracic vertebrae/degenerative",
        "lumbar vertebrae/degenerative",
        "osteophyte",
        "spondylosis",
    ],
    "density": ["density"],
    "elevated diaphragm": ["diaphragm/elevated", "diaphragmatic eventration"],
    "emphysema": ["emphysema", "pulmonary emphysema", "bullous emphysema"],
    "enlarged mediastinum": ["mediastinum/enlarged", "mediastinum/prominent"],
    "flattened diaphragm": ["diaphragm/flattened"],
    "fractures, bone": ["fractures, bone"],
    "granulomatous disease": ["granulomatous disease", "granuloma"],
    "hernia, hiatal": ["hernia, hiatal"],
    "hyperdistention": ["lung/hyperdistention"],
    "hypoinflation": ["lung/hypoinflation"],
    "implanted medical device": ["implanted medical device", "medical device", "stents"],
    "infiltrate": ["infiltrate"],
    "lung markings": ["markings"],
    "mass": ["mass"],
    "nodule": ["nodule"],
    "opacity": ["opacity"],
    "pleural effusion": ["pleural effusion"],
    "pleural thickening": ["thickening/pleura"],
    "pneumonia": ["pneumonia"],
    "pneumothorax": ["pneumothorax", "hydropneumothorax", "hemopneumothorax"],
    "pulmonary atelectasis": ["pulmonary atelectasis"],
    "pulmonary congestion": ["pulmonary congestion"],
    "pulmonary disease, chronic obstructive": ["pulmonary disease, chronic obstructive"],
    "pulmonary edema": ["pulmonary edema"],
    "scoliosis": ["scoliosis"],
    "surgical instruments": ["surgical instruments"],
    "tortuous aorta": ["aorta/tortuous", "aorta, thoracic/tortuous"],
    "tube, inserted": ["tube, inserted"],
}
FINDINGS = tuple(_TAGS)

# Frequent enough in IU to be measured one by one, and visible on the film.
MAIN_FINDINGS = (
    "cardiomegaly",
    "opacity",
    "pulmonary atelectasis",
    "pleural effusion",
    "calcified granuloma",
    "nodule",
    "airspace disease",
    "scoliosis",
    "pulmonary congestion",
    "emphysema",
    "catheters, indwelling",
)

# CheXpert's observations (Irvin et al. 2019) as unions of our findings. The 14th, No Finding, is derived.
_CHEXPERT = {
    "Enlarged Cardiomediastinum": {"enlarged mediastinum"},
    "Cardiomegaly": {"cardiomegaly"},
    "Lung Opacity": {"opacity", "airspace disease", "infiltrate", "density", "lung markings", "cicatrix"},
    "Lung Lesion": {"nodule", "mass"},
    "Edema": {"pulmonary edema", "pulmonary congestion"},
    "Consolidation": {"consolidation"},
    "Pneumonia": {"pneumonia"},
    "Atelectasis": {"pulmonary atelectasis"},
    "Pneumothorax": {"pneumothorax"},
    "Pleural Effusion": {"pleural effusion"},
    "Pleural Other": {"pleural thickening", "blunted costophrenic angle"},
    "Fracture": {"fractures, bone"},
    "Support Devices": {"catheters, indwelling", "tube, inserted", "implanted medical device"},
}
OBSERVATIONS = ("No Finding", *_CHEXPERT)


def findings_from_tags(major: Iterable[str]) -> list[str]:
    """The findings that tags such as `Lung/hypoinflation/mild` code, in the order of `FINDINGS`.

    A normal study has none, but neither has one whose only tags are rare.
    """
    coded = set()
    for tag in major:
        heading, *qualifiers = (" ".join(part.lower().split()) for part in tag.split("/"))
        coded |= {heading, *(f"{heading}/{qualifier}" for qualifier in qualifiers)}
    return [finding for finding, tags in _TAGS.items() if coded.intersection([finding, *tags])]


def observations(findings: Iterable[str]) -> list[str]:
    """The CheXpert observations that these findings amount to. As in CheXpert, a device alone is still No Finding."""
    found = set(findings)
    present = [name for name, members in _CHEXPERT.items() if found & members]
    return present if set(present) - {"Support Devices"} else ["No Finding", *present]
