"""SVG elements. They are built as a tree, so that users' text can only ever be text."""

import re
from functools import cache
from xml.etree.ElementTree import Element, SubElement, tostring

from wcwidth import wcswidth

INK, FAINT, BLUE, AMBER, RED = "#1f2328", "#59636e", "#0b62c4", "#9a5b00", "#cf222e"
GREEN, PURPLE, TEAL, PINK = "#1a7f37", "#8250df", "#0a7580", "#b82f85"
_RIGHT_TO_LEFT_WORD = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]\S*")
_CHARACTER_WIDTH = 0.62  # of the font size, in a monospaced font


def canvas(classes: str) -> Element:
    font = "DejaVu Sans Mono, Menlo, Consolas, monospace"
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": classes})
    svg.attrib |= {"font-family": font, "color": INK, "fill": "currentColor", "direction": "ltr"}
    add(svg, "rect", class_="paper", width="100%", height="100%", fill="white")
    return svg


def add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    """An underscore in an attribute's name stands for a hyphen, and `class_` for `class`."""
    values = {
        _attribute(name): f"{value:.1f}" if type(value) is float else str(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = text
    return element


@cache
def _attribute(name: str) -> str:
    return name.strip("_").replace("_", "-")


def in_english_order(text: str) -> str:
    """Without a left-to-right mark, a Hebrew word would take the number after it to its left."""
    return _RIGHT_TO_LEFT_WORD.sub("\\g<0>\u200e", text)


def in_own_order(text: str) -> str:
    """A sentence that keeps its own direction, with its brackets and its last stop."""
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT_WORD.search(text) else text


def text_width(text: str, size: int) -> float:
    return wcswidth(text) * size * _CHARACTER_WIDTH


def finished(svg: Element, width: float, height: float) -> str:
    across, down = f"{width:.0f}", f"{height:.0f}"
    svg.attrib |= {"width": across, "height": down, "viewBox": f"0 0 {across} {down}"}
    return tostring(svg, encoding="unicode") + "\n"
