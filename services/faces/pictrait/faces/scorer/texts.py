"""The embeddings of the texts in `prompts`. They ship with the package, so nothing here needs the text encoder."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

PROMPTS_FILE = Path(__file__).with_name("prompts.safetensors")

# Other titles that tables give to an attribute.
SYNONYMS = {
    "aggressiveness": "aggressive", "att": "attractive", "attractiveness": "attractive", "beauty": "attractive",
    "common": "typical", "competence": "competent", "confidence": "confident", "cuteness": "cute", "dom": "dominant",
    "dominance": "dominant", "extraverted": "outgoing", "extroverted": "outgoing", "femininity": "feminine",
    "friendliness": "friendly", "gender": "masculine", "happiness": "happy", "health": "healthy",
    "intelligence": "smart", "intelligent": "smart", "kindness": "kind", "masculinity": "masculine",
    "memorability": "memorable", "sociable": "outgoing", "threat": "threatening", "trust": "trustworthy",
    "trustworthiness": "trustworthy", "typicality": "typical", "warm": "friendly", "warmth": "friendly",
}  # fmt: skip


@cache
def text_embeddings() -> dict[str, NDArray[np.float32]]:
    """Scaled so that the product with a picture's embedding is SigLIP's logit, less its constant bias."""
    return {name: array.astype(np.float32) for name, array in load_file(PROMPTS_FILE).items()}


def usual_name(attribute: str) -> str:
    name = attribute.strip().casefold().replace("_", "-").replace(" ", "-")
    return SYNONYMS.get(name, name)


def text_direction(attribute: str) -> NDArray[np.float32] | None:
    """(width,): from the texts for the attribute's low end to those for its high end, if it has any."""
    return text_embeddings().get(f"direction/{usual_name(attribute)}")
