"""Colours are read without Pillow, which a browser lacks, and mean what they do in Pillow."""

import pytest
from PIL import ImageColor

from hoptick import GameError
from hoptick.scene.colors import rgba

WRITTEN = [
    *("#f80", "#F80c", "#ff8800", "#FF8800cc", "Red"),
    *("rgb(255, 8,0)", "rgba( 1,2,3,4 )", "rgb(100%, 50%, 0%)"),
    *("hsl(200, 60%, 40%)", "hsl(20.5,100%,50.5%)", "hsv(300, 20%, 90%)", "hsb(30, 80%, 70%)"),
]


def test_every_name_and_form_gives_what_pillow_gives():
    for text in *ImageColor.colormap, *WRITTEN:
        assert rgba(text) == ImageColor.getcolor(text, "RGBA"), text


@pytest.mark.parametrize(
    "text", ["", "#", "#12345", "fade", "rgb(1,2)", "rgb(1,2,3,4)", "rgb(1)2)3)"]
)
def test_other_text_is_refused(text):
    with pytest.raises(GameError, match="colour"):
        rgba(text)
