"""audit_peers.py SCORES: the published tests with polars and SciPy, as a researcher would write them."""

import sys

import numpy as np
import polars as pl
from scipy import stats


def one_way(rows: pl.DataFrame, speaker: str, least: int) -> None:
    samples = [np.asarray(sample) for sample in rows.group_by(speaker).agg("score")["score"]]
    print(stats.f_oneway(*samples).statistic, stats.kruskal(*(one for one in samples if len(one) >= least)).statistic)


def main(path: str) -> None:
    columns = ["score", "label", "enroll_speaker", "test_speaker"]
    rows = pl.scan_csv(path, separator="\t").select(columns)
    is_target = pl.col("label") == "target"
    targets, pairs = pl.collect_all(
        [rows.filter(is_target), rows.filter(~is_target).group_by(columns[2:]).agg(pl.col("score").mean())]
    )
    one_way(targets, "enroll_speaker", least=5)
    one_way(pairs, "enroll_speaker", least=1)
    one_way(pairs, "test_speaker", least=1)


if __name__ == "__main__":
    main(sys.argv[1])
