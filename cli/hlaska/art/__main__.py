from pathlib import Path

import hlaska_node
from hlaska.art import compile_art

target = Path(hlaska_node.__file__).parent / "screens" / "art.py"
text, pixels = compile_art()
target.write_text(text, encoding="utf-8", newline="\n")
target.with_suffix(".bin").write_bytes(pixels)
