"""What every player works out for itself, apart from its GL calls."""


def smoothing_weight(amount: float) -> int:
    """The value of the parameter `smoothing`, for an amount from 0 to 1."""
    return min(int(256.0 * amount + 0.5), 255)
