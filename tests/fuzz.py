"""A coverage-guided run of every parser. docs/development.md has the command."""

import sys

import atheris

with atheris.instrument_imports(include=["hlaska_core", "hlaska_node", "hlaska_server"]):
    from support.parsers import FEEDS


def feed(data):
    if data:
        FEEDS[data[0] % len(FEEDS)](data[1:])


if __name__ == "__main__":
    atheris.Setup(sys.argv, feed)
    atheris.Fuzz()
