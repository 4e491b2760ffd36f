"""How a plan refuses a request, and how it says what it leaves out."""

import warnings


class UsageError(ValueError):
    """A request or a folder that cannot be used. The command prints it and exits with status 2.

    Parameters
    ----------
    message : str
        One line, which names the cause and, if there is one, the remedy.

    Examples
    --------
    >>> from manifolds.study import UsageError, load_run
    >>> try:
    ...     load_run("nowhere")
    ... except UsageError as error:
    ...     print(error)
    nowhere holds no run; give a folder that `manifold-lab run` wrote
    """


class LeftOut(UserWarning):
    """The category of a `notice`."""


def notice(text: str) -> None:
    """Say, while planning a section, what is left out and why.

    Parameters
    ----------
    text : str
        A sentence. The command prints it, and the report keeps it.

    Returns
    -------
    None
        Outside a run the text is issued as a warning.

    Examples
    --------
    >>> import warnings
    >>> from manifolds.study import notice
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     notice("The interval is left out, as it has a boundary.")
    >>> print(caught[0].message)
    The interval is left out, as it has a boundary.
    """
    warnings.warn(text, LeftOut, stacklevel=2)
