"""Runs one module of this folder under MicroPython, which has no pytest."""

import sys

module = __import__(sys.argv[1])
names = sorted(name for name in dir(module) if name.startswith("test_"))
for name in names:
    print(name)
    getattr(module, name)()
print("passed", len(names))
