"""The room that text takes, measured in the font that sets it."""

from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, *families: str) -> float:
    """In points, like its `size`. Later families supply the signs that the first one lacks."""
    font = FontProperties(family=list(families), size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
