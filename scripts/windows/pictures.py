"""Draws icon.ico, and side.bmp for the installer's last page, from the SVG file that is named."""

import io
import subprocess
import sys

from PIL import Image

ICON_SIZES = (256, 64, 48, 40, 32, 24, 20, 16)


def drawn(size: int) -> Image.Image:
    png = subprocess.run(["rsvg-convert", f"--width={size}", sys.argv[1]], stdout=subprocess.PIPE, check=True).stdout
    return Image.open(io.BytesIO(png)).convert("RGBA")


if __name__ == "__main__":
    icons = [drawn(size) for size in ICON_SIZES]
    icons[0].save("icon.ico", sizes=[icon.size for icon in icons], append_images=icons[1:])
    logo = icons[0]
    side = Image.new("RGB", (328, 628), logo.getpixel((20, 128)))
    side.paste(logo, (36, 60), logo)
    side.save("side.bmp")
