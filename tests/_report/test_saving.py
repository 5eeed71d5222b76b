"""Files are written whole or not at all, never over the input, and refused before the work."""

import errno
import tempfile
from pathlib import Path

import pytest

import fourfold as ff
from fourfold._render import page

ROWS = "y,s\n1,0.9\n0,0.5\n1,0.6\n0,0.7\n"
ARGS = "--label", "y", "--score", "s"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("target", "said"),
    [("r.doc", ".docx"), ("nowhere/r.html", "no folder"), ("taken.png", "cannot be written")],
)
def test_a_bad_target_is_refused_before_the_work(target, said, shell, monkeypatch):
    (shell.folder / "taken.png").mkdir()
    monkeypatch.setattr(ff, "evaluate", lambda *_, **__: pytest.fail("the work was started"))
    assert said in shell.refusal(
        "report", shell.write(ROWS), *ARGS, "--out=ok.txt", "--out", target
    )
    assert names(shell.folder) == ["data.csv", "taken.png"]


@pytest.mark.parametrize("target", ["data.txt", "link.txt"])
def test_the_input_is_never_overwritten(target, shell):
    (shell.folder / "link.txt").symlink_to(shell.write(ROWS, "data.txt"))
    assert "is the input" in shell.refusal("report", "data.txt", *ARGS, "--out", target)
    with pytest.raises(ff.InputError, match="is the input"):
        ff.evaluate("data.txt", label="y", scores="s").save(target)
    assert (shell.folder / "data.txt").read_text() == ROWS


def test_a_full_disk_leaves_the_old_file_and_nothing_else(shell, monkeypatch):
    def half(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    data, old = shell.write(ROWS), shell.write("old", "r.json")
    monkeypatch.setattr(Path, "write_bytes", half)
    assert "No space left" in shell.refusal("report", data, *ARGS, "--out", old)
    assert (shell.folder / old).read_text() == "old"
    assert names(shell.folder) == [data, old]


def test_the_demo_writes_its_page_and_replaces_only_its_own(shell):
    shell.text("report", shell.write(ROWS), *ARGS, "--out", "fourfold-demo.html")
    mine = (shell.folder / "fourfold-demo.html").read_bytes()
    for lang in ("zh", "en"):
        assert (
            str(shell.folder / "fourfold-demo-2.html") in shell.run("demo", "--lang", lang).stderr
        )
    assert names(shell.folder) == ["data.csv", "fourfold-demo-2.html", "fourfold-demo.html"]
    assert (shell.folder / "fourfold-demo.html").read_bytes() == mine
    assert "CC BY 4.0" in (shell.folder / "fourfold-demo-2.html").read_text(encoding="utf-8")


def test_the_demo_with_out_writes_only_that(shell):
    shell.text("demo", "--out", "r.txt")
    assert names(shell.folder) == ["r.txt"]


@pytest.mark.parametrize("has_temporary", [True, False])
def test_the_demo_runs_in_a_read_only_folder(has_temporary, shell, monkeypatch, tmp_path_factory):
    touch, spare = Path.touch, tmp_path_factory.mktemp("spare")

    def refusing(path, *args):  # Permissions would not stop a test that runs as root.
        if path.parent == shell.folder or not has_temporary:
            raise OSError(errno.EROFS, "Read-only file system")
        touch(path, *args)

    monkeypatch.setattr(Path, "touch", refusing)
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    monkeypatch.setattr(page, "render", lambda *_: b"page")
    done = shell.run("demo")
    assert (done.exit_code, names(shell.folder)) == (0, [])
    assert (str(next(spare.glob("*/*.html"))) if has_temporary else "Read-only") in done.stderr
