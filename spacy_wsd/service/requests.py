"""What a request may ask for."""

from bisect import bisect_left
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..annotations.wanted import Range

MAX_TEXTS = 1000


class NamedTarget(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    start: int | None = None
    end: int | None = None
    ranges: list[Annotated[list[int], Field(min_length=2, max_length=2)]] | None = None
    lemma: str | None = None
    pos: str | None = None


class TagRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = None
    texts: Annotated[list[str], Field(max_length=MAX_TEXTS)] | None = None
    targets: list[NamedTarget] | list[list[NamedTarget] | None] | None = Field(
        None, description="Tag just these. With `texts`, one list for all, or a list for each."
    )
    threshold: Annotated[float, Field(ge=0, le=1)] = 0
    top_k: Annotated[int, Field(ge=1)] | None = 5
    level: Literal["sense", "meaning", "supersense"] = "sense"
    offsets: Literal["code-points", "utf-16"] = "code-points"
    modern: bool = Field(False, description="Add the modern glossary.")

    @model_validator(mode="after")
    def _has_one_input(self) -> "TagRequest":
        if (self.text is None) == (self.texts is None):
            raise ValueError('give either "text" or "texts"')
        if len(self.targets_by_text()) != len(self.all_texts()):
            raise ValueError('"targets" needs a list for each text')
        return self

    def all_texts(self) -> list[str]:
        return self.texts or [] if self.text is None else [self.text]

    def targets_by_text(self) -> list[Any]:
        is_shared = not self.targets or isinstance(self.targets[0], NamedTarget)
        return [self.targets] * len(self.all_texts()) if is_shared else list(self.targets or ())

    def settings(self) -> dict[str, Any]:
        """Only those that were given, so that the pipeline's own hold otherwise."""
        return self.model_dump(include={"threshold", "top_k", "level"}, exclude_unset=True)


class Offsets:
    """Between Python's offsets into a text and the caller's."""

    def __init__(self, text: str, unit: str) -> None:
        is_wide = unit == "utf-16" and not text.isascii()
        self._ours = [i for i, c in enumerate(text) if c > "\uffff"] if is_wide else []
        self._theirs = [offset + i for i, offset in enumerate(self._ours)]

    def outward(self, ranges: tuple[Range, ...]) -> list[Range]:
        return [(a + bisect_left(self._ours, a), b + bisect_left(self._ours, b)) for a, b in ranges]

    def inward(self, target: NamedTarget) -> dict[str, Any]:
        pairs: Any = target.ranges or [(target.start, target.end)]
        ranges = [[i and i - bisect_left(self._theirs, i) for i in pair] for pair in pairs]
        return {"ranges": ranges, "lemma": target.lemma, "pos": target.pos}
