"""Every relative link in the repository's Markdown leads to a file, and to an anchor, that exists."""

import collections
import functools
import os
import re
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_pages import prose, support


def pages():
    """Found without Git, so that an unpacked archive is tested too. Builds and installed packages are skipped."""
    for folder, subfolders, files in os.walk("."):
        at_root = folder == "."
        subfolders[:] = [name for name in subfolders if name not in (".git", "node_modules")
                         and not (at_root and name.startswith(("build", ".")))]
        yield from (Path(folder, name) for name in files if name.endswith(".md"))


@functools.cache
def anchors(page):
    """Those that GitHub gives the page's headings, and those written as HTML."""
    text = prose(page.read_text())
    found = set(re.findall(r'<a (?:id|name)="([^"]+)"', text))
    seen = collections.Counter()
    for heading in re.findall(r"^#+ (.*)$", text, re.MULTILINE):
        words = re.sub(r"<[^>]*>|(?<=\])\([^)]*\)", "", heading)
        anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return found


def links(page):
    text = re.sub(r"`[^`]*`", "", prose(page.read_text()))
    inline = re.findall(r"\]\(([^)\s]+)[^)]*\)", text)
    defined = re.findall(r"^\[[^]]+\]: +(\S+)", text, re.MULTILINE)
    return inline + defined + re.findall(r'\b(?:href|src)="([^"]+)"', text)


def resolves(link, page):
    address = urlsplit(link)
    if address.scheme or address.netloc:
        return True
    target = page.parent / unquote(address.path) if address.path else page
    if not target.exists():
        return False
    return not address.fragment or target.suffix != ".md" or unquote(address.fragment) in anchors(target)


def broken_links(page):
    return [link for link in links(page) if not resolves(link, page)]


class LinksTest(unittest.TestCase):
    def test_every_link_resolves(self):
        found = list(pages())
        self.assertIn(Path("docs/tutorial.md"), found)
        for page in found:
            with self.subTest(str(page)):
                self.assertEqual(broken_links(page), [])

    def test_a_missing_file_or_anchor_is_noticed(self):
        page = Path(self.enterContext(tempfile.TemporaryDirectory()), "page.md")
        page.write_text("# It's `here`\n\n```sh\n# comment\n[code](ignored.md)\n```\n"
                        "[good](#its-here) [`good`](page.md#its-here) ![bad](gone.png) [bad](page.md#comment)\n")
        self.assertEqual(broken_links(page), ["gone.png", "page.md#comment"])


if __name__ == "__main__":
    support.main()
