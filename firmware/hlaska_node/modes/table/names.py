"""Cuts names to fit the screen, so that different names still look different."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def shorten(names: "Sequence[str]", letters: int) -> "list[str]":
    """A name whose start is also another's keeps the part that differs, or else gets its place."""
    short = [_telling(name, names, letters) for name in names]
    for index, cut in enumerate(short):
        if any(short[other] == cut and names[other] != names[index] for other in range(index)):
            short[index] = f"{cut[: letters - 3]}#{index + 1}"
    return short


def _telling(name: str, names: "Sequence[str]", letters: int) -> str:
    cut, shared = name[:letters].rstrip(), 0
    for other in names:
        if other != name and other[:letters].rstrip() == cut:
            while shared < len(name) and name[: shared + 1] == other[: shared + 1]:
                shared += 1
    if not 0 < shared < len(name):
        return cut
    room, word = letters // 2, name.rfind(" ", 0, shared + 1) + 1
    tail = name[word if shared - word < room else shared :][:room].rstrip()
    return name[: letters - 1 - len(tail)].rstrip() + "…" + tail
