import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pig
import pyarrow.parquet
import pytest
from pandas.testing import assert_frame_equal

import gamelab
from gamelab.core.files.paths import atomically, locked
from tests.support.games import any_move, first_move, play_randomly


@pytest.fixture(scope="module")
def run():
    agents = {"=1+1": any_move, "<b>": pig.agent("expert", enough=9)}
    return gamelab.simulate(pig.Rules(), agents, 20, seed=1, record=3)


def test_a_saved_run_opens_whole_and_in_plain_pandas(run):
    loaded = gamelab.load(run.save("run.parquet"))
    assert_frame_equal(loaded.games, run.games)
    assert_frame_equal(pd.read_parquet("run.parquet").drop(columns="history"), run.games)
    assert (loaded.rules, loaded.seed, loaded.version) == (run.rules, 1, run.version)
    assert loaded.agents == ("=1+1", "<b>")
    assert gamelab.load(loaded.save("again")).replay(2).history == run.replay(2).history


def test_an_unrecorded_game_needs_its_agent_as_it_was(run):
    loaded, expert = gamelab.load(run.save("run.parquet")), pig.agent("expert", enough=9)
    with pytest.raises(ValueError, match=r"agent '=1\+1' is missing"):
        loaded.replay(7)
    with pytest.raises(ValueError, match="plays differently"):
        loaded.replay(7, [first_move, expert])
    assert loaded.replay(7, [any_move, expert]).history == run.replay(7).history


def test_a_run_from_a_position_replays_after_loading():
    start = play_randomly(pig.Game.from_position([50, 70], 1, seed=1), 2)
    run = gamelab.simulate(pig.Rules(), ["expert", "random"], 5, seed=2, start=start)
    assert gamelab.load(run.save("run")).replay(4).history == run.replay(4).history


def test_nothing_is_overwritten_unasked(run):
    for thing in (run, pig.Game()):
        Path("taken").write_bytes(b"mine")
        with pytest.raises(FileExistsError, match="overwrite=True"):
            thing.save("taken")
        assert Path("taken").read_bytes() == b"mine"
        assert type(gamelab.load(thing.save("taken", overwrite=True))) is type(thing)


def test_a_failed_write_leaves_the_old_file_and_no_other():
    def fail():
        with atomically(Path("file")) as draft:
            draft.write_bytes(b"half")
            raise OSError("disk full")

    Path("file").write_bytes(b"old")
    with pytest.raises(OSError, match="disk full"):
        fail()
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"file": b"old"}


def test_a_lock_outlasts_the_writes_made_under_it():
    def second_run():
        with locked(Path("file"), wait=0):
            pass

    with locked(Path("file"), wait=0), ThreadPoolExecutor() as other:
        with atomically(Path("file")) as draft:
            draft.write_bytes(b"whole")
        with pytest.raises(ValueError, match="file is in use by another run"):
            other.submit(second_run).result()
    assert list(Path().iterdir()) == [Path("file")]


@pytest.mark.parametrize("kept", [0, 0.002, 0.3, 0.99])
def test_a_truncated_file_is_called_truncated(run, kept):
    for thing in (run, run.replay(0)):
        whole = thing.save("file", overwrite=True).read_bytes()
        Path("file").write_bytes(whole[: int(len(whole) * kept)])
        with pytest.raises(ValueError, match="file is truncated"):
            gamelab.load("file")


@pytest.mark.parametrize(
    "content", [b"a,b\n1,2", b'{"a": 1}', b"[]", b"\x80\x04\0", b"[" * 10**5, None]
)
def test_a_foreign_file_is_called_foreign(content):
    Path("file").write_bytes(content or pd.DataFrame({"a": [1]}).to_parquet())
    with pytest.raises(ValueError, match="file was not saved by gamelab"):
        gamelab.load("file")


def edited(thing, **changes):
    path = thing.save("file", overwrite=True)
    if isinstance(thing, gamelab.Run):
        table = pyarrow.parquet.read_table(path)
        described = json.loads(table.schema.metadata[b"gamelab"]) | changes
        pyarrow.parquet.write_table(
            table.replace_schema_metadata({"gamelab": json.dumps(described)}), path
        )
    else:
        path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "newer gamelab"),
        ({"rules": {"goal": -1}}, "damaged: goal must be"),
        ({"game": "os"}, "the game must be one of"),
        ({"seed": "x"}, "damaged: seed must be"),
    ],
)
def test_a_newer_or_edited_file_says_what_is_wrong(run, change, message):
    for thing in (run, run.replay(0)):
        with pytest.raises(ValueError, match=message):
            gamelab.load(edited(thing, **change))


@pytest.mark.parametrize("depth", [600, 100_000])
def test_deeply_nested_metadata_is_called_damaged(run, depth):
    table = pyarrow.parquet.read_table(run.save("file"))
    nested = b'"schedule": ' + b"[" * depth + b"]" * depth
    described = table.schema.metadata[b"gamelab"].replace(b'"schedule": null', nested)
    pyarrow.parquet.write_table(table.replace_schema_metadata({"gamelab": described}), "file")
    with pytest.raises(ValueError, match="file is damaged"):
        gamelab.load("file")


@pytest.mark.parametrize(
    "fault",
    [
        MemoryError(),
        pyarrow.ArrowMemoryError("malloc of size 64 failed"),
        OSError("ZSTD decompression failed: Allocation error : not enough memory"),
        pyarrow.ArrowException("Unknown error: Failed to launch worker thread"),
    ],
)
def test_a_lack_of_memory_is_not_blamed_on_the_file(run, monkeypatch, fault):
    def fail(*_, **__):
        raise fault

    monkeypatch.setattr(pyarrow.parquet.ParquetFile, "read", fail)
    with pytest.raises(MemoryError, match="not enough free memory to open file; keep"):
        gamelab.load(run.save("file"))


@pytest.mark.parametrize("ending", [".html", ".PNG", ".csv", ".txt", ".xlsx"])
def test_nothing_is_saved_under_the_ending_of_another_format(run, ending):
    for thing, other in ((run, ".json"), (run.replay(0), ".parquet")):
        for name in (f"g{ending}", f"g{other}"):
            with pytest.raises(ValueError, match=r"gamelab\.export"):
                thing.save(name)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("name", ["game.dat", "run.pkl", "run.parquet.gz", "v1.2", "run.pq"])
def test_any_other_ending_will_do(run, name):
    for thing in (run, run.replay(0)):
        assert type(gamelab.load(thing.save(name, overwrite=True))) is type(thing)


def test_a_file_names_the_release_that_is_running(monkeypatch):
    monkeypatch.setattr(gamelab, "__version__", "9.9")
    assert json.loads(pig.Game().save("game").read_bytes())["gamelab"] == "9.9"


def test_recorded_games_do_not_depend_on_the_order_of_the_list_of_moves(run):
    path = run.save("file")
    table = pyarrow.parquet.read_table(path)
    described = json.loads(table.schema.metadata[b"gamelab"])
    described["moves"].reverse()
    swap = str.maketrans("01", "10")
    histories = [text and text.translate(swap) for text in table["history"].to_pylist()]
    table = table.drop_columns("history").append_column("history", [histories])
    pyarrow.parquet.write_table(
        table.replace_schema_metadata({"gamelab": json.dumps(described)}), path
    )
    assert gamelab.load(path).replay(1).history == run.replay(1).history


@pytest.mark.parametrize("moves", [[], [{"move": "Move", "fields": {"action": "roll"}}] * 2])
def test_a_record_that_does_not_fit_its_rows_is_called_damaged(run, moves):
    with pytest.raises(ValueError, match="the record of game 1 is damaged"):
        gamelab.load(edited(run, moves=moves)).replay(1)


def test_every_step_of_a_saved_game_is_checked():
    steps = [{"dice": [3]}, {"move": "Move", "fields": {"action": "win"}}]
    with pytest.raises(ValueError, match=r"step 2: .* is not a legal move"):
        gamelab.load(edited(pig.Game(), steps=steps))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_game_opens_after_a_windows_editor_saved_it(run, encoding):
    path = run.replay(0).save("game.json")
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert gamelab.load(path).history == run.replay(0).history
