"""What a static site does with a picture's file before the browser decodes it."""

import io

import numpy as np
import pytest
from PIL import Image, ImageCms

from fabl.errors import InputError
from fabl.site.browser.picture_files import prepare
from maze.pictures.test_decoding import saved
from maze.pictures.test_reading import picture

(EXIF := Image.Exif())[0x0112] = 6
TAGS = {"exif": EXIF, "icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}


@pytest.mark.parametrize(
    ("format", "options"),
    [
        *((format, {}) for format in ("PNG", "JPEG", "GIF", "BMP", "WebP")),
        *((format, TAGS) for format in ("PNG", "JPEG", "WebP")),
        ("JPEG", {"progressive": True}),
        ("GIF", {"comment": "a, b", "loop": 0}),
        ("WebP", {"lossless": True}),
    ],
)
def test_the_pixels_stay_the_tags_go_and_a_part_of_a_file_is_refused(format, options):
    file = saved(picture(3), format, **options)
    prepared = prepare(file, format)
    before, after = (Image.open(io.BytesIO(each)) for each in (file, prepared.file))
    assert np.array_equal(before, after)
    assert (prepared.width, prepared.height, prepared.orientation) == (*before.size, 6 if options is TAGS else 1)
    assert not any([after.getexif(), after.info.get("icc_profile")])
    for length in range(12, len(file) - 4):
        with pytest.raises(InputError, match="damaged or cut short"):
            prepare(file[:length], format)
