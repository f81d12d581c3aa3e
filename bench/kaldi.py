"""Times the classical pipeline beside Kaldi's, in one run, and prints the tables of docs/methods-speed.md.

Kaldi's programs have to be on the PATH. Times are of the CPU, user and system, except where threads are compared.
"""

import csv
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from bench.corpora import ROOT, SHARED, SPEECH, earmark, write_table
from bench.methods import audit_of, cpu_seconds

# The baseline's front end and sizes.
SAME_SYSTEM = (
    *("--whole", "--kind", "mfcc", "--bands", 23, "--high-hz", 0, "--warp-hz", 700, "--cepstra", 12),
    *(
        "--zeroth",
        "energy",
        "--deltas",
        2,
        "--no-pitch",
        "--energy-vad",
        "--normalize",
        "mean",
        "--mean-share",
        1,
        "--sliding-seconds",
        3,
    ),
    *("--mixtures", 1024, "--iterations", 4, "--factors", 200, "--lda", 150, "--norm", "none", "--augment", "none"),
)
# The steps that lead from its recordings to the EER of PLDA. The small ones that it does not time count for nothing.
KALDI_PIPELINE = (
    *("mfcc", "deltas_cmn_vad", "ubm_init", "gselect", "acc_stats_selected_", "posteriors"),
    *("extractor_acc_", "extractor_update_", "ivector_extract", "plda_train", "score_plda"),
)


def read_tsv(path: Path) -> list[list[str]]:
    with path.open() as file:
        return list(csv.reader(file, delimiter="\t"))


def least_cpu_seconds(*arguments: object) -> float:
    return min(cpu_seconds(*arguments) for _ in range(3))


def largest_difference(kind: str, wav: Path, folder: Path) -> float:
    earmark("features", wav, "--kind", kind, "--out", folder / "one.npy")
    command = [f"compute-{kind}-feats", "--dither=0", "scp:-", "ark,t:-"]
    text = subprocess.run(command, input=f"one {wav}\n", capture_output=True, text=True, check=True).stdout
    theirs = np.array([line.strip(" ]").split() for line in text.splitlines()[1:]], dtype=float)
    return float(abs(theirs - np.load(folder / "one.npy")).max())


def recordings_to_eer(manifest: Path, model: Path, threads: int, *options: object) -> tuple[float, float]:
    """The seconds on the clock, and the EER."""
    start, scores = time.perf_counter(), model.with_suffix(".tsv")
    shared = ("--manifest", manifest, "--threads", threads)
    earmark("train", "ivector", *SAME_SYSTEM, *options, *shared, "--where", "split=background", "--out", model)
    earmark("score", "--model", model, "--whole", *shared, "--where", "split=eval", "--out", scores)
    eer = audit_of(scores)["detection"]["eer_interpolated"]
    return time.perf_counter() - start, eer


def compare(folder: Path) -> None:
    """`folder` holds what the baseline left."""
    times = {row[0]: (float(row[1]) + float(row[2]), int(row[3])) for row in read_tsv(folder / "times.tsv")[1:]}
    rows = [
        {"path": f"wav/{name}.wav", "speaker": speaker, "session": session, "split": split, "name": name}
        for name, speaker, session, split, _ in read_tsv(folder / "utts.tsv")
    ]
    manifest = write_table(folder / "all.tsv", rows, ("path", "speaker", "session", "split"))
    print("| Job | Kaldi | Earmark | Ratio |\n| --- | --- | --- | --- |")

    def report(job: str, theirs: float, ours: float) -> None:
        print(f"| {job} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f}x |", flush=True)

    report(
        "MFCC, WAV to archive",
        times["mfcc"][0],
        least_cpu_seconds("features", "--manifest", manifest, "--out", folder / "f.ark"),
    )

    model = folder / "same.earmark"
    theirs = sum(seconds for step, (seconds, _) in times.items() if step.rstrip("0123456789") in KALDI_PIPELINE)
    one, eer = recordings_to_eer(manifest, model, 1, "--no-calibration")
    stages = json.loads(subprocess.check_output([ROOT / "build/stage_bench", model, manifest]))
    report("UBM statistics", times["acc_stats_all"][0], times["acc_stats_all"][1] / stages["frames_per_second"])
    report("i-vectors, from aligned frames", times["ivector_extract"][0], stages["ivector_seconds"])
    from_wav = sum(times[step][0] for step in ("mfcc", "deltas_cmn_vad", "posteriors", "ivector_extract"))
    report(
        "i-vectors, from WAV",
        from_wav,
        cpu_seconds("embed", "--model", model, "--whole", "--manifest", manifest, "--out", folder / "i.npy"),
    )

    # Both score Kaldi's own vectors, under the same names.
    named = write_table(
        folder / "named.tsv", [row | {"path": row["name"]} for row in rows], ("path", "speaker", "session", "split")
    )
    vectors = ("--manifest", named, "--embeddings", folder / "lda.ark")
    earmark("train", "plda", *vectors, "--where", "split=background", "--out", folder / "plda.earmark")
    scoring = (
        "score",
        "--model",
        folder / "plda.earmark",
        *vectors,
        "--where",
        "split=eval",
        "--out",
        folder / "plda.tsv",
    )
    report("PLDA to text: every pair, `--raw`", times["score_plda"][0], least_cpu_seconds(*scoring, "--raw"))
    report(
        "The same, from Kaldi's trial list",
        times["score_plda"][0],
        least_cpu_seconds(*scoring, "--raw", "--trials", folder / "trials"),
    )
    report("Every pair, calibrated, all 13 columns", times["score_plda"][0], least_cpu_seconds(*scoring))

    report(f"Recordings to EER ({eer:.1%})", theirs, one)
    calibrated, eer = recordings_to_eer(manifest, model, 1)
    report(f"The same, with calibration ({eer:.1%})", theirs, calibrated)
    two, _ = recordings_to_eer(manifest, model, 2, "--no-calibration")
    print(f"\nKaldi's EER: {read_tsv(folder / 'eer.tsv')[-1][1]}%. Two threads: {one / two:.2f}x one.")
    for kind in ("mfcc", "plp"):
        largest = max(largest_difference(kind, folder / row["path"], folder) for row in rows[::100])
        print(f"The largest difference in {kind} over {len(rows[::100])} recordings: {largest:.1e}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        baseline = [SHARED / "tools/kaldi-baseline.sh", SPEECH / "librispeech/manifest.tsv", folder]
        subprocess.run(list(map(str, baseline)), check=True, stdout=subprocess.DEVNULL)
        compare(Path(folder))


if __name__ == "__main__":
    main()
