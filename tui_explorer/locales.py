"""What a locale says about the characters that a terminal can show."""

import os
import sys
from collections.abc import Mapping
from typing import TextIO

LOCALE_VARIABLES = ("LC_ALL", "LC_CTYPE", "LANG")  # the first that is set decides
COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")


def rules_out_unicode(environment: Mapping[str, str]) -> bool:
    """A missing locale does not, as PuTTY and Windows send none. Nor does one that names no encoding."""
    locale = next((environment[name] for name in LOCALE_VARIABLES if environment.get(name)), "")
    encoding = locale.partition(".")[2].lower()
    return locale in ("C", "POSIX") or (bool(encoding) and "utf" not in encoding)


def takes_unicode(stream: TextIO) -> bool:
    """The stream's encoding is not enough: under the C locale Python writes UTF-8 anyway (PEP 540)."""
    environment = dict(os.environ)
    if sys.flags.utf8_mode and environment.get("LC_CTYPE") in COERCED_LOCALES:
        del environment["LC_CTYPE"]  # Python set it, and not the user (PEP 538)
    is_ruled_out = stream.isatty() and rules_out_unicode(environment)
    return "utf" in (stream.encoding or "").lower() and not is_ruled_out
