#!/usr/bin/env python3
"""Fill in the results of .exprs files from CPython 3.11, or check them. See README.md."""
import argparse
import contextlib
import os
import re
import sys
import tempfile
import time
import warnings
from pathlib import Path

LINE = re.compile(r"(.+?)(?: +(==>|~~>)(?: (.*))?)?")
PREDEFINED = """
import datetime
from functools import reduce
from itertools import combinations, permutations, product
"""


def python_import(command):
    """Translate the shell's `import [--as NAME] MODULE [SYMBOL]`."""
    words = command.split()[1:]
    alias = ""
    if words[0] in ("-a", "--as"):
        alias, words = f" as {words[1]}", words[2:]
    return (f"from {words[0]} import {words[1]}" if words[1:] else f"import {words[0]}") + alias


def result_of(expression, scope):
    try:
        # In a function, as in the shell, so that := binds nothing for later lines.
        return repr(eval(f"(lambda: ({expression}))()", scope)).replace("\n", "\\n")
    except Exception as error:
        return f"raises {type(error).__name__}"


def corrected(line, scope):
    """Run a line, and give it back with CPython's result."""
    if not line.strip() or line.startswith("#"):
        return line
    if line.startswith("import "):
        exec(python_import(line), scope)
        return line
    expression, arrow, written = LINE.fullmatch(line).groups()
    if arrow == "~~>":
        return line
    result = result_of(expression, scope)
    if written and result.startswith("raises ") and written.startswith(result + ": "):
        return line
    return f"{expression} ==> {result}"


def corrected_lines(lines):
    scope = {}
    exec(PREDEFINED, scope)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return [corrected(line, scope) for line in lines]


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--check", action="store_true", help="change nothing; fail if a result differs")
    arguments.add_argument("files", nargs="+", type=Path)
    options = arguments.parse_args()
    if sys.version_info[:2] != (3, 11):
        sys.exit("the results are those of CPython 3.11; run this with that version")
    warnings.simplefilter("ignore")
    os.environ["TZ"] = "UTC"
    time.tzset()
    differs = False
    for path in options.files:
        old = path.read_text(encoding="utf-8").split("\n")
        new = corrected_lines(old)
        for number, (was, now) in enumerate(zip(old, new), 1):
            if was != now and (options.check or " ==> " in was):
                print(f"{path}:{number}: {now}")
        differs |= old != new
        if not options.check:
            path.write_text("\n".join(new), encoding="utf-8")
    return 1 if differs and options.check else 0


if __name__ == "__main__":
    sys.exit(main())
