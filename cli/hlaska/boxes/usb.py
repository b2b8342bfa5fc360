"""Finds the serial port that a box is on."""

import errno

import serial
from serial.tools import list_ports

from hlaska_server.texts.problem import Problem

AUTO = "auto"


def why_closed(port: str) -> str:
    """Why that port cannot be opened, with the cure; empty if it can."""
    try:
        serial.Serial(port, exclusive=True).close()
    except (OSError, ValueError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EACCES:
            return f"no permission for {port}; join its group (often `dialout`) and log in again"
        # Windows denies access to a port that is in use, and pyserial keeps only the text.
        if code in (errno.EAGAIN, errno.EBUSY) or "PermissionError" in str(error):
            return f"{port} is in use by another program, perhaps HQ's gateway; is it the box's?"
        return f"cannot open {port} as a serial port; is the box plugged in there?"
    return ""


def usb_ports() -> dict[str, str]:
    """Each serial port on USB, and why it cannot be opened."""
    ports = sorted(port.device for port in list_ports.comports() if port.vid is not None)
    return {port: why_closed(port) for port in ports}


def find_port(text: str) -> str:
    """A radio has the same USB chip as a box, so nothing is guessed between two free ports."""
    if text != AUTO:
        if trouble := why_closed(text):
            raise Problem(trouble)
        return text
    ports = usb_ports()
    free = [port for port, trouble in ports.items() if not trouble]
    if len(free) > 1:
        raise Problem(
            f"several devices are on USB ({', '.join(free)}); "
            "unplug all but the box, or name it with --port"
        )
    if free:
        return free[0]
    if ports:
        raise Problem(f"no box found on USB: {next(iter(ports.values()))}")
    raise Problem(
        "no box found on USB; plug it in with a USB A-to-C data cable (some only charge), "
        "install the CP210x driver if no port appears, or name the port with --port"
    )
