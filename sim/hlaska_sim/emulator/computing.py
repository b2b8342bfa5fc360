"""How long the ESP32 would take over what the firmware computed: a model, not a measurement.

The stand-ins count two things exactly, on any computer: the branches that MicroPython took, and
the bytes that it allocated. Where a source gives a range, the figure here is its slow end.
"""

# By a count of every bytecode: 13 at rest, and 15 to 16 while the box serves people.
BYTECODES_PER_BRANCH = 15
CYCLES_PER_BYTECODE = 178  # follows from a classic ESP32's published pystone score
CYCLES_PER_COLLECTION = 1_760_000  # 22 ms at 80 MHz, with a full heap to mark
# A timer's callback runs where branches cannot be counted. This is a scan of the keys.
BRANCHES_PER_CALLBACK = 8
_ESP32_PERCENT = 60  # of the 64-bit port's bytes, by the same firmware on a 32-bit build
_FREE_BYTES = 32 * 1024  # with no threshold, MicroPython collects when the heap is full


class Computing:
    """For one run of the interpreter."""

    def __init__(self) -> None:
        self.threshold_bytes = _FREE_BYTES
        self._garbage_bytes = 0

    def run(self, branches: int, allocated_bytes: int) -> int:
        """The cycles for that work, and for the collections that it set off."""
        collections, self._garbage_bytes = divmod(
            self._garbage_bytes + allocated_bytes * _ESP32_PERCENT // 100, self.threshold_bytes
        )
        bytecodes = branches * BYTECODES_PER_BRANCH
        return bytecodes * CYCLES_PER_BYTECODE + collections * CYCLES_PER_COLLECTION

    def collect(self) -> int:
        """The cycles for a collection that the firmware asked for."""
        self._garbage_bytes = 0
        return CYCLES_PER_COLLECTION
