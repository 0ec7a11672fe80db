"""The styles that rows name, in the theme's colours.

As CSS component classes they would be worked out for every list at each restyling, which took a
tenth of the time to the first frame.
"""

from collections.abc import Mapping
from typing import NamedTuple

from rich.style import Style
from textual.color import Color


class Look(NamedTuple):
    colour: str = ""  # a variable of the theme
    opacity: float = 1
    text_style: str = "none"
    is_band: bool = False  # The colour is the row's background.


LOOKS = {
    "muted": Look("foreground", 0.6),
    "faint": Look("foreground", 0.45, "italic"),
    "strong": Look(text_style="bold"),
    "struck": Look(text_style="strike"),
    "accent": Look("primary"),
    "error": Look("error"),
    "warning": Look("warning"),
    "success": Look("success"),
    "scrollbar": Look("foreground", 0.25),
    "pointer": Look("foreground", 0.35),
    "added": Look("success", 0.12, is_band=True),
    "removed": Look("error", 0.12, is_band=True),
    "lit": Look("primary", 0.1, is_band=True),
    "cursor": Look("foreground", 0.07, is_band=True),
}
FOCUSED_CURSOR = {"cursor": Look("primary", 0.24, "bold", is_band=True)}
FOCUSED = FOCUSED_CURSOR | {"pointer": Look("primary")}


def style_of(look: Look, variables: Mapping[str, str], background: Color) -> Style:
    style = Style.parse(look.text_style)
    if not look.colour:
        return style
    own = Color.parse(variables[look.colour]).multiply_alpha(look.opacity)
    colour = (background + own).rich_color
    return style + (Style.from_color(None, colour) if look.is_band else Style.from_color(colour))
