from pathlib import Path

import hlaska_node
from hlaska_sim.art import compile_art

target = Path(hlaska_node.__file__).with_name("art.py")
target.write_text(compile_art(), encoding="utf-8", newline="\n")
