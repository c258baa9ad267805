"""The one error that users are meant to see."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad usage or input. The message names the cause and stands alone."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest as a hint."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return InputError(f"unknown {kind} {quoted(name)}. {hint}")


def quoted(text: str) -> str:
    """A user's text for a message: on one line, and cut short if it is long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def printable(text: str) -> str:
    """A user's text with escape codes and line breaks spelled out, so that it stays text."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
