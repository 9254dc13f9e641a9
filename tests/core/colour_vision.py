"""How far apart colours look, also to colour-blind readers."""

import numpy as np

# For linear RGB, at full severity: Machado, Oliveira and Fernandes (2009), IEEE TVCG 15:1291.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": np.array(
        [
            [0.152286, 1.052583, -0.204868],
            [0.114503, 0.786281, 0.099216],
            [-0.003882, -0.048116, 1.051998],
        ]
    ),
    "deuteranopia": np.array(
        [
            [0.367322, 0.860646, -0.227968],
            [0.280085, 0.672501, 0.047413],
            [-0.011820, 0.042940, 0.968881],
        ]
    ),
}
# The two matrices of Ottosson's Oklab (2020), in which equal distances look about equal.
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_TO_OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def linear(colours):
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def oklab(colours, vision="normal"):
    """Times 100, so that black to white is 100, and about 2 is just noticeable."""
    seen = (linear(colours) @ VISIONS[vision].T).clip(0, 1)
    return 100 * np.cbrt(seen @ _TO_CONES.T) @ _TO_OKLAB.T


def distances(first, second, vision="normal"):
    return np.linalg.norm(oklab(first, vision)[:, None] - oklab(second, vision), axis=-1)


def least_distance(colours, vision):
    return distances(colours, colours, vision)[np.triu_indices(len(colours), 1)].min()


def contrasts(colours, paper):
    """As WCAG 2 defines them."""
    luminances = linear([paper, *colours]) @ [0.2126, 0.7152, 0.0722] + 0.05
    ratios = luminances[1:] / luminances[0]
    return np.maximum(ratios, 1 / ratios)
