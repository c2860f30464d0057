"""Record a real repair as the animated image that the README shows.

    go build && python3 docs/record_demo.py ./patchpilot > docs/demo.svg

Further arguments go to `patchpilot demo`.
"""

from __future__ import annotations

import codecs
import fcntl
import html
import os
import pty
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time

COLUMNS, ROWS = 100, 30
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 10
INK, PAPER = "#dde1e8", "#14171d"
PATIENCE = 120

# Wait for a text, let the viewer read for some seconds, then press a key.
STORY = [
    ("repair it", 2.0, "\r"),
    ("a approve", 3.0, "C"),
    ("hunks guilty", 3.5, "q"),
    ("a approve", 1.0, "t"),
    ("Fails here", 2.5, "s"),
    ("gives total()", 2.0, "s"),
    ("sets self.net", 2.5, "JJJ"),
    ("cents = 9800", 1.2, "s"),
    ("passes cents", 2.0, "s"),
    ("gives storage_charge()", 3.5, "q"),
    ("a approve", 2.0, "a"),
    ("w write", 3.5, "\x03"),
]

# Bubble Tea writes a frame from the top, a line to a row, and leaves an unchanged row empty.
# So following it takes no terminal emulator.
FRAME = re.compile(r"\x1b\[\?2026h(.*?)\x1b\[\?2026l", re.DOTALL)
MOVE = re.compile(r"\r|\x1b\[[\d;]*[HJK]")
STYLE = re.compile(r"\x1b\[([\d;]*)m")

Frame = tuple[float, list[str]]


class Recorder:
    """Keeps every frame that a terminal is sent, with its time."""

    def __init__(self, terminal: int) -> None:
        self.terminal = terminal
        self.frames: list[Frame] = []
        self.rows = [""] * ROWS
        self.unread = ""
        self.decoder = codecs.getincrementaldecoder("utf-8")()

    def watch(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while select.select([self.terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
            self.unread += self.decoder.decode(os.read(self.terminal, 1 << 16))
            while frame := FRAME.search(self.unread):
                self.unread = self.unread[frame.end() :]
                for y, row in enumerate(MOVE.sub("", frame[1]).split("\n")):
                    self.rows[y] = row or self.rows[y]
                self.frames.append((time.monotonic(), list(self.rows)))

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while text not in STYLE.sub("", "\n".join(self.rows)):
            if time.monotonic() > deadline:
                sys.exit(f"{text!r} never showed")
            self.watch(0.05)


def record(command: list[str]) -> list[Frame]:
    terminal, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    recorder = Recorder(terminal)
    with tempfile.TemporaryDirectory() as home:
        settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "NO_COLOR": ""}
        env = {**os.environ, **settings, "XDG_STATE_HOME": home, "XDG_CONFIG_HOME": home}
        with subprocess.Popen(command, stdin=device, stdout=device, env=env) as program:
            try:
                for text, seconds, key in STORY:
                    recorder.wait_for(text)
                    recorder.watch(seconds)
                    os.write(terminal, key.encode())
            finally:
                program.terminate()
    return [*recorder.frames, (time.monotonic(), recorder.rows)]


def style_of(codes: str) -> tuple[str, str, bool]:
    """Return the ink, paper and boldness that an SGR sequence sets."""
    colours = {"3": INK, "4": PAPER}
    pattern = r"([34])8;2;(\d+);(\d+);(\d+)"
    for layer, *channels in re.findall(pattern, codes):
        colours[layer] = "#" + bytes(map(int, channels)).hex()
    attributes = re.sub(pattern, "", codes).split(";")
    ink, paper = colours["3"], colours["4"]
    if "7" in attributes:
        ink, paper = paper, ink
    return ink, paper, "1" in attributes


def draw_row(row: str) -> str:
    parts, x, papers, texts = ["", *STYLE.split(row)], 0, "", ""
    for codes, text in zip(parts[::2], parts[1::2]):
        ink, paper, bold = style_of(codes)
        if paper != PAPER:
            size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            papers += f'<rect x="{x * CELL_WIDTH}" {size} fill="{paper}"/>'
        # Each run of words is pinned to its cells, whatever the width of the viewer's font.
        for words in re.finditer(r"\S+( \S+)*", text):
            place = f'x="{(x + words.start()) * CELL_WIDTH}" y="14"'
            look = f'fill="{ink}"' + ' font-weight="bold"' * bold
            length = f'textLength="{len(words[0]) * CELL_WIDTH}"'
            texts += f"<text {place} {length} {look}>{html.escape(words[0])}</text>"
        x += len(text)
    return papers + texts


def animate(frames: list[Frame]) -> str:
    """Lay the frames side by side as a film, and slide it past the window."""
    start, duration = frames[0][0], frames[-1][0] - frames[0][0]
    kept = [frame for frame, then in zip(frames, frames[1:]) if then[0] - frame[0] > 0.04]
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    ids: dict[str, int] = {}
    film, keyframes = "", ""
    for n, (at, rows) in enumerate(kept):
        uses = "".join(
            f'<use href="#r{ids.setdefault(row, len(ids))}" y="{y * CELL_HEIGHT}"/>'
            for y, row in enumerate(rows)
        )
        film += f'<g transform="translate({n * width + MARGIN} {MARGIN})">{uses}</g>\n'
        keyframes += f"{(at - start) / duration:.2%}{{transform:translateX({-n * width}px)}}"
    shapes = "".join(f'<g id="r{n}">{draw_row(row)}</g>\n' for row, n in ids.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="14.95">\n'
        "<title>PatchPilot finds the slip in a refactoring, and mends it</title>\n"
        f"<style>#film{{animation:play {duration:.1f}s step-end infinite}}"
        f"@keyframes play{{{keyframes}}}</style>\n"
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>\n'
        f'<defs>\n{shapes}</defs>\n<g id="film">\n{film}</g></svg>'
    )


if __name__ == "__main__":
    flags = ["--policy", "search", "--theme", "dark", "--pace", "1.5s"]
    print(animate(record([sys.argv[1], "demo", *flags, *sys.argv[2:]])))
