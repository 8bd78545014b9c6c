"""What the challenge's jobs are told. Those that fit learn nothing of the truth that they are scored against."""

from collections.abc import Container

from sievelab.errors import SievelabError
from sievelab.planning.schema import Settings
from sievelab.planning.study import as_json

SCORING = {"slides_ber", "slides_variant", "relevant"}


def fitting(settings: Settings, name: str, catalogue: Container[str]) -> str:
    if name not in catalogue:
        raise SievelabError(f"challenge.datasets has {name!r}, which is not in the catalogue of data sets")
    challenge = settings.challenge
    recipe = challenge.recipes[name].model_dump(exclude=SCORING)
    return as_json(recipe | challenge.model_dump(include={"folds", "baseline"}) | {"seed": settings.seed})


def scoring(settings: Settings) -> str:
    challenge = settings.challenge
    return as_json({name: challenge.recipes[name].model_dump(include=SCORING) for name in challenge.datasets})
