"""A real scheduler and two worker processes give what one process gives, to the byte."""

import os
import threading
import time
from pathlib import Path

import pandas as pd
import pytest
from python_support import spectrum_of
from training_support import SMALL

from bench.cluster import cluster
from bench.corpora import ROOT


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, [ROOT / "build/python", Path(__file__).parent])))
        with cluster(tmp_path_factory.mktemp("cluster"), 2) as running:
            yield running


@pytest.fixture
def manifest(small_corpus, tmp_path, workers):
    workers.grow_to(2)
    rows = pd.read_table(small_corpus / "train.tsv")
    rows.loc[len(rows)] = ["absent.wav", "June20", "x", "f", "a"]
    rows.to_csv(tmp_path / "manifest.csv", index=False)
    return "manifest.csv"


def both_ways(function, workers, **options):
    with pytest.warns(UserWarning, match="absent.wav"):
        alone, shared = (
            function(out=out, skip_failures=True, **options, **more)
            for out, more in [("alone", {}), ("shared", {"scheduler": workers.address})]
        )
    assert Path("alone").read_bytes() == Path("shared").read_bytes()
    assert [one.file for one in shared.failures] == [one.file for one in alone.failures] == ["absent.wav"]
    assert not Path("shared.work").exists()
    return alone, shared


def test_embedding_and_scoring(em, workers, manifest):
    both_ways(em.embed, workers, manifest=manifest, model=em.Recognizer(spectrum_of, name="spectrum"))
    alone, shared = both_ways(em.score, workers, manifest=manifest, model="builtin")
    assert (shared.trials, shared.targets, shared.unscored) == (alone.trials, alone.targets, alone.unscored)


def test_training_with_its_statistics_and_held_out_speakers(em, workers, manifest):
    sizes = {name: SMALL[name] for name in ("mixtures", "iterations", "cohort", "factors")}
    tasks = set()
    options = {"augment": "none", "where": {"handset": "a"}, "progress": lambda task, *_: tasks.add(task)}
    assert both_ways(em.train, workers, method="classical", manifest=manifest, **sizes, **options)[1].calibrated
    assert "Gathering statistics" in tasks


def shards():
    return {path.name: path.stat().st_ino for path in Path().glob("shared.work/step-*")}


def test_a_worker_is_killed_midway(em, workers, manifest):
    def kill_one():
        while len(shards()) < 10:
            time.sleep(0.002)
        workers.processes[1].kill()
        finished.append(len(shards()))

    finished = []
    threading.Thread(target=kill_one, daemon=True).start()
    both_ways(em.score, workers, manifest=manifest, model="builtin")
    assert 10 <= finished[0] < 70
    assert workers.processes[1].poll() is not None


def test_finished_shards_survive_a_restart_unless_the_job_changes(em, workers, manifest):
    def slowly(speech):
        time.sleep(0.03)
        return spectrum_of(speech)

    def stop(*_):
        if len(shards()) >= 10:
            raise KeyboardInterrupt

    options = {"manifest": manifest, "model": em.Recognizer(slowly, name="slow"), "skip_failures": True}
    with pytest.raises(KeyboardInterrupt):
        em.embed(out="shared", scheduler=workers.address, progress=stop, **options)
    before, later = shards(), {}
    assert 10 <= len(before) < 73
    assert not Path("shared").exists()
    with pytest.warns(UserWarning, match="carrying on|absent") as warned:
        em.embed(out="shared", scheduler=workers.address, progress=lambda *_: later.update(shards()), **options)
    assert "carrying on" in str(warned[0].message)
    assert before.items() <= later.items()
    resumed = Path("shared").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        em.embed(out="shared", scheduler=workers.address, progress=stop, whole=True, **options)
    both_ways(em.embed, workers, manifest=manifest, model=em.Recognizer(spectrum_of, name="slow"))
    assert Path("shared").read_bytes() == resumed


def test_what_workers_cannot_see_is_refused(em, workers, manifest):
    with pytest.raises(em.InputError, match="only files"):
        em.embed(manifest=pd.read_csv(manifest), out="shared", scheduler=workers.address)
