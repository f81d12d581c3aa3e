"""A poor recognizer, but a real one. Dask's workers import it too."""

import numpy as np


def spectrum_of(speech, first_bin=2):
    frames = speech[: len(speech) // 400 * 400].reshape(-1, 400) * np.hanning(400)
    return np.diff(np.log(np.abs(np.fft.rfft(frames))[:, first_bin : first_bin + 40] + 1e-6).mean(0))
