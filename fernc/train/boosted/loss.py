"""The softmax loss of a phase's samples, as ferns are added to their scores."""

import numpy as np
from numpy.typing import NDArray

from fernc.model.boosted import EVEN_SCORE, MAX_VOTE, SCORES_PER_LOGIT, VOTES_PER_SCORE
from fernc.model.checks import Integers
from fernc.train.boosted.histograms import add_table, leaf_sums
from fernc.train.boosted.samples import Samples
from fernc.train.metrics import confusion, mean_iou

_VOTES_PER_LOGIT = SCORES_PER_LOGIT * VOTES_PER_SCORE
_BIAS_SAMPLES = 40_000


class Loss:
    """`votes` is each sample's score so far, counted in votes from an even score."""

    def __init__(self, samples: Samples) -> None:
        channels = len(samples.scores)
        self._truth = samples.truth
        labels = np.arange(channels)[:, None] if channels > 1 else np.array([[1]])
        self._wanted = (samples.truth == labels).astype(np.float32)
        self._votes = (samples.scores.astype(np.int32) - EVEN_SCORE) * VOTES_PER_SCORE
        self._differentiate()

    def newton_table(
        self, leaf: np.ndarray, leaves: int, rate: float, damping: float
    ) -> np.ndarray:
        sums = leaf_sums(leaf, leaves, self.gradient, self.curvature).T
        return np.asarray(_VOTES_PER_LOGIT * rate * sums.real / (sums.imag + damping))

    def add(self, leaf: np.ndarray, votes: np.ndarray) -> NDArray[np.int8]:
        """Adds a fern, and returns its table as it will be stored."""
        table = np.ascontiguousarray(np.rint(votes).clip(-MAX_VOTE, MAX_VOTE), np.int8)
        add_table(self._votes, leaf, table)
        self._differentiate()
        return table

    def end_stage(self, bias: Integers) -> None:
        """Rounds and clamps to a byte, as the model does."""
        self._votes = _as_scores(self._votes + bias[:, None]) * VOTES_PER_SCORE
        self._differentiate()

    def hold_what_is_right(self) -> None:
        """Makes each sample that is already right resist any change, even a surer one.

        Otherwise photos of one class alone would push every score towards that class.
        """
        guess = self._votes.argmax(axis=0) if len(self._votes) > 1 else self._votes[0] > 0
        self._wanted -= self.gradient * (guess == self._truth)
        self._differentiate()

    def best_bias(self, counts: np.ndarray) -> Integers:
        """The bias with the best mean IoU, once the classes have their true frequencies again."""
        votes, truth = self._votes[:, :_BIAS_SAMPLES], self._truth[:_BIAS_SAMPLES]
        weights = counts / np.maximum(np.bincount(truth, minlength=len(counts)), 1)
        channels = len(votes)
        if channels == 1:
            votes = np.vstack([np.zeros_like(votes), votes])  # class 0's score is fixed
        bias = np.zeros(len(votes), np.int32)
        # The smallest shift comes first, and so wins a tie.
        shifts = sorted(range(-160, 161, 16), key=abs)
        for label in range(len(votes) - channels, len(votes)):
            others = votes + bias[:, None]
            others[label] = np.iinfo(np.int32).min
            rival, lead = others.argmax(axis=0), votes[label] - others.max(axis=0)
            guesses = (np.where(lead + shift > 0, label, rival) for shift in shifts)
            matrices = (confusion(truth, guess, len(counts)) for guess in guesses)
            bias[label] = shifts[np.argmax([mean_iou(m * weights[:, None]) for m in matrices])]
        return bias[-channels:]

    def _differentiate(self) -> None:
        odds = np.exp(self._votes.astype(np.float32) / np.float32(_VOTES_PER_LOGIT))
        probability = odds / (1 + odds if len(odds) == 1 else odds.sum(axis=0))
        self.gradient = self._wanted - probability
        self.curvature = probability * (1 - probability)


def _as_scores(votes: Integers) -> Integers:
    rounded = (votes + VOTES_PER_SCORE // 2) // VOTES_PER_SCORE
    return rounded.clip(-EVEN_SCORE, 255 - EVEN_SCORE)
