"""The keywords of each analysis. They are the command's options, and its man page explains them."""

import os
from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

File: TypeAlias = "str | os.PathLike[str]"


class Spine(TypedDict, total=False):
    cdata: bool
    replace: bool


class Rhyme(Spine, total=False):
    scheme: bool
    phonemes: bool
    stress: bool
    method: Literal["near", "paper"]
    lang: str
    k: int


class Trigrams(Spine, total=False):
    pitch: bool
    k: int
    key: str


class Cadfeat(Trigrams, total=False):
    group: Sequence[str]
    feature: Sequence[str]
    lang: str


class Cadence(Spine, total=False):
    k: int
    harmonic: bool
    threshold: float
    count: int
    method: Literal["paper"]
    phrases: bool
    lang: str
    key: str
    model: File
    mark: bool


class Harman(Spine, total=False):
    method: Literal["learned", "paper"]
    six_fours: bool
    model: File
    key: str


class Texture(Spine, total=False):
    method: Literal["motion", "paper"]
    confidence: bool
    window: float
    hop: float
    monophonic: float
    homophonic: float
    accompanied: float


class Camerata(Spine, total=False):
    count: bool
    k: int
    mark: bool


class Cadindex(TypedDict, total=False):
    top: int
    method: Literal["alignment", "cadences", "ngrams"]
    detect: bool
    k: int
    lang: str
    model: File
