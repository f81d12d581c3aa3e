"""A peer as a whole process on one thread: peer.py sherpa|resemblyzer ONNX_MODEL FILE...

Each imports only what it needs, since start-up is timed too.
"""

import sys
from functools import partial


def sherpa(model: str, files: list[str]) -> list[list[float]]:
    import sherpa_onnx
    import soundfile

    extractor = sherpa_onnx.SpeakerEmbeddingExtractor(sherpa_onnx.SpeakerEmbeddingExtractorConfig(model, num_threads=1))
    embeddings = []
    for file in files:
        sound, rate = soundfile.read(file, dtype="float32")
        stream = extractor.create_stream()
        stream.accept_waveform(rate, sound)
        stream.input_finished()
        embeddings.append(extractor.compute(stream))
    return embeddings


def resemblyzer(_model: str, files: list[str]) -> list[list[float]]:
    import torch
    from resemblyzer import VoiceEncoder, preprocess_wav

    # The package loads its own weights, in a format that PyTorch has stopped reading by default.
    torch.load = partial(torch.load, weights_only=False)
    torch.set_num_threads(1)
    encoder = VoiceEncoder("cpu", verbose=False)
    return [encoder.embed_utterance(preprocess_wav(file)).tolist() for file in files]


if __name__ == "__main__":
    first, *_, last = {"sherpa": sherpa, "resemblyzer": resemblyzer}[sys.argv[1]](sys.argv[2], sys.argv[3:])
    print(sum(a * b for a, b in zip(first, last, strict=True)))
