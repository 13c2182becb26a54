import os
import shutil

from makao_sim.native import cache


def test_a_change_to_any_compiled_source_changes_the_folder(tmp_path):
    copy = shutil.copytree(cache.PACKAGE, tmp_path / "copy", ignore=lambda *_: ["__pycache__"])
    compiled = [
        path for path in copy.rglob("*.py") if "native.jit import" in path.read_text("utf-8")
    ]
    digests = {cache.source_digest(copy)}
    for path in compiled:
        if "on_first_compile" not in path.read_text("utf-8") or path.name == "jit.py":
            path.write_bytes(path.read_bytes() + b"#")
            assert cache.source_digest(copy) not in digests, path
            digests.add(cache.source_digest(copy))
    assert len(digests) > 10


def test_only_old_folders_of_ours_are_pruned(tmp_path):
    for age, name in enumerate([*(f"kernels-{n}" for n in range(6)), "other"]):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    cache.prune(tmp_path)
    assert sorted(p.name for p in tmp_path.iterdir()) == [
        *(f"kernels-{n}" for n in range(4)),
        "other",
    ]


def test_an_unwritable_place_means_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path / "file"))
    assert cache.cache_folder.__wrapped__() is None


def test_two_writers_cannot_cross_their_kernels(tmp_path):
    first, second = (cache.KernelFiles(tmp_path, "kernel") for _ in range(2))
    first.save("for int", b"one")
    second.save("for float", b"other")
    assert [files.load("for int") for files in (first, second)] == [b"one", b"one"]
    assert (first.load("for float"), first.load("for bool")) == (b"other", None)


def test_a_damaged_file_counts_as_missing_and_an_unwritable_one_is_no_error(tmp_path):
    files = cache.KernelFiles(tmp_path, "kernel")
    files.save("key", b"compiled code")
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert files.load("key") is None
    cache.KernelFiles(path, "kernel").save("key", b"compiled code")
    assert [*tmp_path.iterdir()] == [path]
