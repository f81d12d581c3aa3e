"""A peer as a whole process on one thread: peer.py NAME ARGUMENT...

Each imports only what it needs, since start-up is timed too. It prints the seconds of the work alone.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

Work = Callable[[], object]


def sherpa(model: str, *files: str) -> Work:
    import sherpa_onnx
    import soundfile

    extractor = sherpa_onnx.SpeakerEmbeddingExtractor(sherpa_onnx.SpeakerEmbeddingExtractorConfig(model, num_threads=1))

    def embed(file: str) -> object:
        sound, rate = soundfile.read(file, dtype="float32")
        stream = extractor.create_stream()
        stream.accept_waveform(rate, sound)
        stream.input_finished()
        return extractor.compute(stream)

    return lambda: [embed(file) for file in files]


def resemblyzer(_model: str, *files: str) -> Work:
    import torch
    from resemblyzer import VoiceEncoder, preprocess_wav

    # The package loads its own weights, in a format that PyTorch has stopped reading by default.
    torch.load = partial(torch.load, weights_only=False)
    torch.set_num_threads(1)
    encoder = VoiceEncoder("cpu", verbose=False)
    return lambda: [encoder.embed_utterance(preprocess_wav(file)) for file in files]


def kaldi_mfcc(*files: str) -> Work:
    import kaldi_native_fbank as kaldi
    import numpy as np
    import soundfile

    options = kaldi.MfccOptions()
    options.frame_opts.dither = 0

    def frames_of(file: str) -> object:
        sound, rate = soundfile.read(file, dtype="float32")
        front_end = kaldi.OnlineMfcc(options)
        front_end.accept_waveform(rate, (32768 * sound).tolist())
        front_end.input_finished()
        return np.array([front_end.get_frame(t) for t in range(front_end.num_frames_ready)])

    return lambda: [frames_of(file) for file in files]


def praat(kind: str, *files: str) -> Work:
    from parselmouth import Sound

    measure = {"pitch": Sound.to_pitch, "formants": Sound.to_formant_burg}[kind]
    return lambda: [measure(Sound(file), time_step=0.01) for file in files]


def cosines(manifest: str, embeddings: str, out: str) -> Work:
    import numpy as np
    import polars as pl

    def work() -> None:
        ids, vectors = pl.read_csv(manifest, separator="\t")["path"], np.load(embeddings)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        first, second = np.triu_indices(len(ids), 1)
        columns = {"enroll": ids[first], "test": ids[second], "score": (vectors @ vectors.T)[first, second]}
        pl.DataFrame(columns).write_csv(out, separator="\t")

    return work


def equal_error_rate(scores: str) -> Work:
    import numpy as np
    import polars as pl

    def work() -> float:
        rows = pl.scan_csv(scores, separator="\t").select("score", pl.col("label") == "target").sort("score").collect()
        is_target = rows["label"].to_numpy()
        misses, rejected = np.cumsum(is_target), np.cumsum(~is_target)
        return float(misses[np.searchsorted(misses / misses[-1] + rejected / rejected[-1], 1)] / misses[-1])

    return work


def logistic(scores: str) -> Work:
    import polars as pl
    from sklearn.linear_model import LogisticRegression

    def work() -> object:
        rows = pl.read_csv(scores, separator="\t", columns=["score", "label"])
        fit = LogisticRegression(class_weight="balanced").fit
        return fit(rows.select("score").to_numpy(), (rows["label"] == "target").to_numpy())

    return work


if __name__ == "__main__":
    prepared = globals()[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    prepared()
    print(time.perf_counter() - start)
