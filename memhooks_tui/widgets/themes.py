"""The two themes, and the named styles that rows use, in the current theme's colours.

The styles are not CSS component classes, which Textual would work out for every list at each
restyling.
"""

from collections.abc import Mapping
from typing import NamedTuple

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    "memhooks-dark",
    primary="#7aa7f0",
    secondary="#6cc5c0",
    accent="#7aa7f0",
    warning="#e3b35c",
    error="#f0717c",
    success="#7fc98a",
    foreground="#d9dde7",
    background="#171a22",
    surface="#1e222d",
    panel="#272c3a",
    dark=True,
)
LIGHT = Theme(
    "memhooks-light",
    primary="#2458b8",
    secondary="#0f7570",
    accent="#2458b8",
    warning="#a86400",
    error="#c42636",
    success="#1d7a35",
    foreground="#20242e",
    background="#fbfaf7",
    surface="#f1efe9",
    panel="#e4e2db",
    dark=False,
)


class Look(NamedTuple):
    """A named style, before it is resolved against a theme."""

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
    """Resolve a look against a theme's variables, blending its colour into the background."""
    style = Style.parse(look.text_style)
    if not look.colour:
        return style
    own = Color.parse(variables[look.colour]).multiply_alpha(look.opacity)
    colour = (background + own).rich_color
    return style + (Style.from_color(None, colour) if look.is_band else Style.from_color(colour))
