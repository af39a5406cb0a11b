"""What the command would say on standard error."""


class RulesWarning(UserWarning):
    """Something in the rules looks like a mistake."""


class ConjectureWarning(UserWarning):
    """An answer rests on a formula that is not proved."""
