"""Rewrite the docs' console blocks from real output: python -m tests.docs.console_blocks

An excerpt between lines of `...` that no longer holds is replaced by the lines that look most
like it, so read the difference afterwards.
"""

import os
import re
from difflib import SequenceMatcher

from tests.support import ROOT, cli

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*.md"))]
COMMAND = re.compile(r"^\$ (cplxdiag .*)\n((?:[^$].*\n|\n)*)", re.MULTILINE)
ELLIPSIS = re.compile(r"^\.\.\.\n", re.MULTILINE)


def nearest_excerpt(excerpt, output):
    if excerpt in output:
        return excerpt
    wanted, lines = excerpt.splitlines(), output.splitlines(keepends=True)

    def most_like(line, start):
        places = range(start, len(lines))
        return max(places, key=lambda place: SequenceMatcher(None, line, lines[place]).ratio())

    first = most_like(wanted[0], 0)
    return "".join(lines[first : most_like(wanted[-1], first) + 1])


def current_command(match):
    command, shown = match.groups()
    if not shown:
        return match[0]
    output, excerpts = cli(command).out, ELLIPSIS.split(shown)
    if len(excerpts) > 1:
        output = "...\n".join(nearest_excerpt(excerpt, output) for excerpt in excerpts)
    return f"$ {command}\n{output}"


def current_page(text):
    def current_block(match):
        return COMMAND.sub(current_command, match[0])

    return re.sub(r"(?<=```console\n).*?(?=```)", current_block, text, flags=re.DOTALL)


if __name__ == "__main__":
    os.chdir(ROOT)
    for page in PAGES:
        page.write_text(current_page(page.read_text("utf-8")), "utf-8")
