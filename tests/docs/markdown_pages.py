"""What the manual's tests share: the reading of Markdown, and the helpers of tests/deploy."""

import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "deploy"))
import support  # noqa: E402

__all__ = ["fenced_blocks", "prose", "support"]

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def fenced_blocks(page):
    """Each block of code, as (language, text)."""
    return FENCE.findall(page)


def prose(page):
    """The page without its blocks of code."""
    return FENCE.sub("", page)
