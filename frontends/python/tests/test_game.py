import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import grundy
from grundy import Game


def mex(values):
    return min(set(range(len(values) + 1)) - set(values))


def test_rules_come_from_text_a_name_a_code_or_a_file(tmp_path):
    file = tmp_path / "保龄球.game"
    file.write_bytes("let 瓶 = {1, 2}\r\ntake-from-set 瓶 then maybe split-into-two".encode("gbk"))
    games = [Game("kayles"), Game("0.77"), Game("octal 0.77"), Game(file, encoding="gbk")]
    assert [game.sg(70) for game in games] == [6] * 4


def test_a_table_agrees_with_the_definition():
    values = []
    for heap in range(300):
        values.append(mex([values[heap - k] for k in (2, 5, 7) if k <= heap]))
    game = Game("param S = {1}; take-from-set S").with_params(S={2, 5, 7})
    assert game.table(range(300)).tolist() == values
    assert game.table(range(298, 3, -7)).tolist() == values[298:3:-7]
    assert game.table(range(300), of="outcome").tolist() == [value > 0 for value in values]


def test_a_table_has_an_axis_for_each_range_and_masks_its_gaps():
    game = Game("game g(a, b in 0..a) { move to (a, k) for k in 0..<b }")
    assert game.table(range(2), range(3)).tolist() == [[0, None, None], [0, 1, None]]
    assert game.table(5, range(3)).tolist() == [0, 1, 2]
    assert Game("nim").table(range(2**62, 2**62 + 2)).tolist() == [2**62, 2**62 + 1]
    with pytest.raises(grundy.Error, match="coordinate"):
        game.table(range(3))


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("kayles", [np.int64(10)]),
        ("wythoff", [(4, 9)]),
        ("chomp", [[3, 3]]),
        ("cram", ["3x4"]),
        ("node_kayles", [[(0, 1), (1, 2), (2, 3), (3, 4)]]),
        ("geography", [(nx.DiGraph([(0, 1), (0, 2), (2, 3)]), 0)]),
        ("mixed_sum", []),
    ],
)
def test_what_a_move_leaves_can_be_asked_about(name, position):
    game = Game(name)
    options = game.moves(*position)
    assert game.sg(*position) == mex([option.sg for option in options])
    assert game.solve(*position).moves == [one.move for one in options if one.outcome == "P"]
    for option in options if position else []:
        assert game.sg(*option.move.after or ["nothing"]) == option.sg


def test_a_graph_may_have_any_labels_and_lone_vertices():
    game = Game("node_kayles")
    assert game.sg(nx.grid_2d_graph(3, 4)) == game.sg("3x4")
    assert game.sg(nx.empty_graph(3)) == 1


def test_errors_carry_the_diagnostic():
    with pytest.raises(grundy.Error, match=r"(?s)unknown name `m`.*\^"):
        Game("move to m - 1")
    with pytest.raises(grundy.Error, match="did you mean `kayles`"):
        Game("kayle")
    with pytest.raises(grundy.LimitError, match="max_memory="):
        Game("0.007", max_memory=10**6).table(range(10**7))
    with pytest.raises(TypeError):
        Game("nim").sg(2.5)
    with pytest.warns(grundy.RulesWarning, match="never used"):
        Game("param k = 1; take-any")


def test_a_conjecture_is_never_silent():
    game = Game("take-from-set 1..n / 2", trust_pattern=True)
    with pytest.warns(grundy.ConjectureWarning):
        assert game.sg(10**18) == 10**18 // 2


def test_a_judge_leaves_the_params_alone():
    game = Game("param k = 2; take-from-set 1..k; judge { read k, n; print sg(n) }")
    assert (game.judge("6 13"), game.sg(13)) == ("6\n", 1)


def test_a_notebook_gets_markup_in_which_text_stays_text():
    game = Game('graph g { "<b>" -> a }')
    assert "&lt;b&gt;" in game.solve('"<b>"')._repr_html_()
    assert "<b>" not in game.graph('"<b>"')._repr_svg_()
    assert Game("cram").draw("2x3").svg.startswith("<svg")


def test_other_threads_run_and_ctrl_c_stops_the_work():
    game = Game("0.007", timeout=600)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        game.table(range(10**8))
    assert game.sg(3) == 1


def test_the_command_is_installed():
    command = Path(sys.executable).with_name("grundy.exe" if os.name == "nt" else "grundy")
    assert "value 2" in subprocess.check_output([command, "solve", "nim", "1", "3"], text=True)


@pytest.mark.parametrize("last", [127, 128, 32767, 32768, 2**31 - 1, 2**31])
def test_a_table_holds_values_of_any_size(last):
    heaps = range(last - 2, last + 1)
    assert Game("nim").table(heaps).tolist() == list(heaps)
