"""XML and HTML that came from elsewhere: parsed without entities or network, and read as text."""

import html
import html.entities
from typing import Any

from lxml import etree

from biodraft.documents.errors import InputError, first_line
from biodraft.documents.sentences import superscript, tidy

Element = Any  # lxml ships no types

SAFE_PARSING = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}


def parse_xml(name: str, data: bytes) -> Element:
    """The root element. Tags lose their namespaces, which differ among the copies of one format."""
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(**SAFE_PARSING))
    except etree.XMLSyntaxError as error:
        raise malformed(name, error) from error
    return plain_tree(name, root)


def malformed(name: str, error: Exception) -> InputError:
    return InputError(f"{name}: not well-formed XML: {first_line(error)}")


def plain_tree(name: str, root: Element) -> Element:
    """Drop namespaces, spell out HTML's named characters, and refuse any other entity."""
    for entity in list(root.iter(etree.Entity)):
        character = html.unescape(entity.text)
        if f"{entity.name};" not in html.entities.html5:
            raise InputError(f"{name}: uses the XML entity {entity.text}, and entities are not expanded")
        parent, previous = entity.getparent(), entity.getprevious()
        if previous is None:
            parent.text = f"{parent.text or ''}{character}{entity.tail or ''}"
        else:
            previous.tail = f"{previous.tail or ''}{character}{entity.tail or ''}"
        parent.remove(entity)
    for element in root.iter(etree.Element):
        if element.tag[0] == "{":
            element.tag = element.tag.rpartition("}")[2]
    return root


def formula_text(math: Element) -> str:
    """MathML on one line."""
    if math.tag.startswith("annotation"):
        return ""
    parts = [formula_text(child) for child in math]
    if math.tag == "msup" and len(parts) == 2:
        return parts[0] + superscript(*parts)
    return (math.text or "").strip() + ("/" if math.tag == "mfrac" else "").join(parts)


def text_of(element: Element | None) -> str:
    """All the text of an element, whatever markup is inside it."""
    return "" if element is None else tidy(_inner_text(element))


def _inner_text(element: Element) -> str:
    if element.tag == "math":
        return formula_text(element)
    text: str = element.text or ""
    for child in element:
        inner = _inner_text(child)
        text += (superscript(text, inner) if child.tag == "sup" else inner) + (child.tail or "")
    return text
