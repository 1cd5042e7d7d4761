"""Trains the tiny network in resources/text-screen.onnx, on no photo that text is measured on.

It learns which cells hold words that were pasted on photos.
"""

import io
from itertools import chain, islice, product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageFilter
from scipy.ndimage import maximum_filter
from scipy.special import expit

from benchmarks.harness import NUMBER, sized
from benchmarks.text.pasting import backgrounds, paste_words, rng
from goed_desktop.media.decode import decode
from goed_desktop.vision.networks.graph import Graph, ints
from goed_desktop.vision.ocr.networks import CELL

LAYERS = (8, 4, 32), (3, 2, 48), (3, 2, 48), (3, 1, 48), (1, 1, 1)
"""Each one's kernel, stride and channels. The strides multiply to the side of a cell."""
GREY_UNIT = 32

PHOTOS, MOSAICS = sized((1600, 700), (2, 1))
STEPS, BATCH, SIDE = sized(16_000, 2), 12, 128
RATE, DECAY = 0.003, 0.05
SMALL_PRINT = 2.8, 6
"""Its heights at the first look, where it is a mere texture. It is the hardest to learn."""
TEXT_WEIGHT = 3
"""Missing a word is worse than a needless look."""

PRINTS = (rf"loss {NUMBER}",)


def mosaics(data):
    """Of small photos, for foliage, fur and masonry, which would otherwise pass for print."""
    paths = sorted((data / "corel80").glob("*/*"))
    for _ in range(MOSAICS):
        mosaic = Image.new("RGB", (480, 320))
        for corner in product(range(0, 480, 120), range(0, 320, 80)):
            photo = decode(rng.choice(paths)).image
            mosaic.paste(photo.rotate(90 * (photo.height > photo.width), expand=True), corner)
        yield mosaic


def examples(data):
    """Grey photos, each with a mask of its words."""
    photos = islice(chain.from_iterable(backgrounds(data) for _ in range(9)), PHOTOS)
    for image in chain(photos, mosaics(data)):
        mask = Image.new("L", image.size)
        for _ in range(rng.choice([2, 4, 6])):
            paste_words(image, mask, rng.choice([None, SMALL_PRINT]))
        grey = image.convert("L").filter(ImageFilter.GaussianBlur(rng.choice([0, 0, 0.4, 0.7])))
        grey.save(saved := io.BytesIO(), "JPEG", quality=rng.randint(70, 98))
        yield np.asarray(Image.open(saved)), np.asarray(mask)


def varied(grey, mask):
    """A square of it, turned and with its contrast changed, and how much of each cell is words."""
    top, left = (rng.randint(0, side - SIDE) for side in grey.shape)
    both = np.stack([each[top : top + SIDE, left : left + SIDE] for each in (grey, mask)])
    grey, mask = np.rot90(both, rng.choice([0, 0, 1, 2, 3]), (1, 2))
    cover = np.asarray(Image.fromarray(mask).reduce(CELL)) / 255
    return (grey - np.float32(128)) * rng.uniform(0.35, 1.2) * rng.choice([1, 1, -1]) + 128, cover


def forward(greys, weights):
    """Each layer's patches and outputs, for a batch. A weight's last row is its bias."""
    x = greys[..., None].astype(np.float32) / GREY_UNIT
    for number, ((kernel, stride, _), weight) in enumerate(zip(LAYERS, weights, strict=True)):
        margin = ((kernel - stride + 1) // 2,) * 2
        padded = np.pad(x, ((0, 0), margin, margin, (0, 0)), "constant" if number else "edge")
        windows = sliding_window_view(padded, (kernel, kernel), (1, 2))[:, ::stride, ::stride]
        patches = windows.transpose(0, 1, 2, 4, 5, 3).reshape(-1, len(weight) - 1)
        x = (patches @ weight[:-1] + weight[-1]).reshape(*windows.shape[:3], -1)
        yield patches, x
        x = np.maximum(x, 0)


def as_graph(weights):
    """What `forward` computes, for ONNX Runtime, which is several times as quick."""
    graph = Graph(exact=True)
    x = graph("Div", graph.input("x", np.float32, 1, 1, None, None), np.array(GREY_UNIT, "f"))
    for number, ((kernel, stride, channels), weight) in enumerate(
        zip(LAYERS, weights, strict=True)
    ):
        margin = (kernel - stride + 1) // 2
        if number:
            x = graph("Relu", x)
        else:
            x, margin = graph("Pad", x, ints(*(0, 0, margin, margin) * 2), mode="edge"), 0
        kernels = weight[:-1].reshape(kernel, kernel, -1, channels).transpose(3, 2, 0, 1)
        x = graph("Conv", x, kernels, weight[-1], strides=[stride] * 2, pads=[margin] * 4)
    return graph.finish(x)


def gradients(greys, covers, weights):
    """Of the cross-entropy, which comes first. Cells at the edge of words count neither way."""
    layers, is_text = list(forward(greys, weights)), covers > 0.15
    counts = TEXT_WEIGHT * is_text + (maximum_filter(covers, (1, 3, 3)) == 0)
    odds = layers[-1][1][..., 0]
    loss = np.mean(counts * np.logaddexp(0, np.where(is_text, -odds, odds)))
    slopes, found = (counts * (expit(odds) - is_text) / odds.size).astype(np.float32), []
    for number in reversed(range(len(LAYERS))):
        (patches, outputs), (kernel, stride, channels) = layers[number], LAYERS[number]
        slopes = slopes.reshape(-1, channels)
        found.insert(0, np.vstack([patches.T @ slopes, slopes.sum(axis=0)]))
        if number:
            inputs, margin = layers[number - 1][1], kernel // 2
            spread = (slopes @ weights[number][:-1].T).reshape(
                *outputs.shape[:3], kernel, kernel, -1
            )
            side = inputs.shape[1]
            slopes = np.zeros((BATCH, side + 2 * margin, side + 2 * margin, inputs.shape[3]), "f")
            for y, x in product(range(kernel), repeat=2):
                slopes[:, y : y + side : stride, x : x + side : stride] += spread[:, :, :, y, x]
            slopes = slopes[:, margin : margin + side, margin : margin + side] * (inputs > 0)
    return loss, found


def train(photos):
    """By AdamW. The first layer's kernels sum to zero, so that brightness does not count."""
    normal, weights, inputs = np.random.default_rng(0).normal, [], 1
    for kernel, _, channels in LAYERS:
        size, inputs = kernel * kernel * inputs, channels
        weights.append(np.vstack([normal(0, (2 / size) ** 0.5, (size, channels)), [0] * channels]))
    weights, losses = [weight.astype(np.float32) for weight in weights], []
    means, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    weights[0][:-1] -= weights[0][:-1].mean(axis=0)
    for step in range(STEPS):
        batch = [varied(*rng.choice(photos)) for _ in range(BATCH)]
        loss, slopes = gradients(*map(np.array, zip(*batch, strict=True)), weights)
        rate = RATE * min((step + 1) / 300, 1 - step / STEPS)
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-8) + DECAY * weight)
        weights[0][:-1] -= weights[0][:-1].mean(axis=0)
        losses.append(loss)
        if step % 1000 == 0 or step == STEPS - 1:
            print(f"step {step}: loss {np.mean(losses[-1000:]):.4f}", flush=True)
    return weights


def main(options):
    weights = train(list(examples(options.data)))
    options.output("resources/text-screen.onnx").write_bytes(as_graph(weights))
