import numpy as np
import pytest
from PIL import Image

from goed_desktop.vision.measurements import measure, unpacked


@pytest.mark.parametrize("size", [(1, 1), (47, 48), (3, 5000), (5000, 288), (384, 288)])
@pytest.mark.parametrize("shade", [0, 255])
def test_a_plain_picture_of_any_shape(size, shade):
    measured = unpacked(np.array([measure(Image.new("RGB", size, (shade,) * 3))]))
    assert measured.brightness == measured.highlights == measured.paper == shade / 255
    assert measured.contrast == measured.print == 0
