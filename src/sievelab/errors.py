"""The one kind of error that is the user's to mend, and text that is safe to show."""

import math
import re
from numbers import Real


class SievelabError(ValueError):
    """Bad input or configuration. The message names the file, place and cause; commands show it without a traceback.

    Parameters
    ----------
    *args : str
        The message, as for any `ValueError`.

    Examples
    --------
    >>> from sievelab import LinearSVM
    >>> try:
    ...     LinearSVM(C=-1).fit([[0], [1]], ["a", "b"])
    ... except SievelabError as error:
    ...     print(error)
    C must be a positive number, not -1
    """


def positive_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise SievelabError(f"{name} must be a positive number, not {value!r}")
    return float(value)


def printable(text: str) -> str:
    r"""With each character spelled out that would steer a terminal.

    >>> print(printable("gene\x1b[2J"))
    gene\x1b[2J
    """
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: ascii(found[0])[1:-1], text)
