"""What is on the screen, as text to compare or as an image to look at."""

import itertools
import re
from collections import defaultdict
from pathlib import Path

import resvg_py
from rich.cells import cell_len
from rich.style import Style

SNAPSHOTS = Path(__file__).parent.parent / "tui/snapshots"


def snapshot_path(name, size):
    return SNAPSHOTS / f"{name}.{size}.txt"


def as_text(app):
    """The characters, then a line for each style with its places as `rows:columns`."""
    frame = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    lines, places = [], defaultdict(lambda: defaultdict(list))
    for row, strips in enumerate(frame.strips, 1):
        segments, column = [segment for strip in strips for segment in strip], 1
        lines.append("".join(segment.text for segment in segments).rstrip())
        for style, run in itertools.groupby(segments, _style_name):
            if width := sum(cell_len(segment.text) for segment in run):
                places[style][_span(column, column + width - 1)].append(row)
                column += width
    styles = [
        f"{style}: {' '.join(f'{_spans(rows)}:{columns}' for columns, rows in found.items())}"
        for style, found in sorted(places.items())
    ]
    return "\n".join([*lines, "", *styles, ""])


def _style_name(segment):
    style = segment.style or Style()
    colours = (c.get_truecolor().hex if c else "default" for c in (style.color, style.bgcolor))
    effects = ("bold", "dim", "italic", "underline", "strike", "reverse")
    return " ".join([" on ".join(colours), *(name for name in effects if getattr(style, name))])


def _span(first, last):
    return str(first) if first == last else f"{first}-{last}"


def _spans(numbers):
    runs = itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    return ",".join(_span(run[0][1], run[-1][1]) for run in (list(run) for _, run in runs))


def as_png(app, title="memhooks-tui"):
    svg = re.sub(r"@font-face\s*{[^}]*}", "", app.export_screenshot(title=title))
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace("arial", "DejaVu Sans")
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))
