"""The glance: a small copy of the frame, with which a host aligns its targets' pictures.

There is an output `glanceK` for each stride K of 1, 2 and 4. Its pixel is the block of K x K of the
frame's, with the frame's edge repeated, and a texel holds three pixels that lie side by side:

    R, G, B    each pixel's luma: (the block's sum of R + 2G + B, + 2K^2) // 4K^2
    A          the three blocks' red in even rows, and their blue in odd ones: sum // 3K^2

A host reads the finest one whose longer side is at most GLANCE_SIDE pixels, or else the coarsest.
So that the coarsest always fits, it is taken from a thinned frame, with a spacing s of the frame's
longer side / UNTHINNED_SIDE, rounded up. Along each axis, a thinned frame's pixel i is the frame's
s * i + (s - i % 2) // 2, which keeps every pair of them centred. The output keeps its usual size.

A self-test reads only the result. So while the parameter `glance_test` is 1, a frame also draws the
glances, and the result's texel (3x + i, y) is texel (x, y) of the i-th, with its edge repeated.
"""

GLANCE_SIDE = 1024
GLANCE_STRIDES = (1, 2, 4)
LARGEST_GLANCE_STRIDE = GLANCE_STRIDES[-1]
UNTHINNED_SIDE = GLANCE_SIDE * LARGEST_GLANCE_STRIDE
LUMAS_PER_TEXEL = 3


def glance_name(stride: int) -> str:
    """That of the output, and of the routine that fills it."""
    return f"glance{stride}"


GLANCES = {glance_name(stride): stride for stride in GLANCE_STRIDES}
