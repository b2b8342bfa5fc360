"""Box screens side by side in one picture, to judge them by eye."""

from collections.abc import Sequence

from PIL import Image, ImageOps

from hlaska_node.screens.canvas import HEIGHT, WIDTH
from hlaska_node.screens.render import fits, render
from hlaska_node.screens.screen import Screen

_MARGIN = 4


def picture(pixels: bytes | bytearray) -> Image.Image:
    """A display's memory as a 1-bit image."""
    image = Image.new("1", (WIDTH, HEIGHT))
    image.putdata(
        [
            255 * (pixels[y // 8 * WIDTH + x] >> y % 8 & 1)
            for y in range(HEIGHT)
            for x in range(WIDTH)
        ]
    )
    return image


def contact_sheet(screens: Sequence[Screen], columns: int = 4, scale: int = 3) -> Image.Image:
    """A screen that loses words gets a red frame. Save the result with `.save("name.png")`."""
    step_x, step_y = WIDTH + 2 * _MARGIN, HEIGHT + 2 * _MARGIN
    sheet = Image.new("RGB", (columns * step_x, -(-len(screens) // columns) * step_y), "#444")
    for index, screen in enumerate(screens):
        lit = ImageOps.colorize(picture(render(screen)).convert("L"), "#000", "#dff4ff")
        framed = ImageOps.expand(
            ImageOps.expand(lit, 2, "#000"), 2, "#444" if fits(screen) else "red"
        )
        sheet.paste(framed, (index % columns * step_x, index // columns * step_y))
    return sheet.resize((sheet.width * scale, sheet.height * scale), Image.Resampling.NEAREST)
