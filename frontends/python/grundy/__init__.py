"""Solve impartial games from a few lines of rules.

>>> Game("take-from-set {1, 3, 4}").sg(10**18)
1
"""

from grundy._game import Game
from grundy._native import Error, LimitError
from grundy._results import (
    Move,
    Moves,
    Option,
    Pattern,
    Period,
    Picture,
    Quotient,
    Report,
    Solution,
)
from grundy._states import State
from grundy._warnings import ConjectureWarning, RulesWarning

__all__ = [
    "ConjectureWarning",
    "Error",
    "Game",
    "LimitError",
    "Move",
    "Moves",
    "Option",
    "Pattern",
    "Period",
    "Picture",
    "Quotient",
    "Report",
    "RulesWarning",
    "Solution",
    "State",
]
