"""The texts that a crop is compared with. `python -m pictrait.faces.scorer.prompts` stores their embeddings."""

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

from pictrait.faces.scorer.backbone import PROMPTS_FILE, backbone_spec

FACES = (
    "a person's face", "a man's face", "a woman's face", "a child's face", "a baby's face", "an old person's face",
    "a blurry human face", "a person wearing glasses", "a person wearing a hat or a headscarf", "a smiling person",
    "a young man, a headshot", "a young woman, a headshot",
)  # fmt: skip
OTHERS = (
    "an animal", "a dog's face", "a cat's face", "a monkey's face", "an ape", "a bird", "an insect", "a fish",
    "a reptile", "fur", "a toy", "an emoji", "a statue", "a plant", "food", "a building", "a vehicle", "a sign",
    "an object", "a texture", "a blurry background", "the sky", "clothing", "a hand", "an ear", "an eye", "a mouth",
    "a neck", "nothing", "an abstract pattern",
)  # fmt: skip


def main() -> None:
    spec = backbone_spec()
    model = AutoModel.from_pretrained(spec.source, revision=spec.revision)
    tokenizer = AutoTokenizer.from_pretrained(spec.source, revision=spec.revision)

    def embed(subjects: tuple[str, ...]) -> torch.Tensor:
        texts = [f"a close-up photo of {subject}." for subject in subjects]
        tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
        embeddings = torch.nn.functional.normalize(model.text_model(tokens["input_ids"]).pooler_output)
        return torch.mul(embeddings, model.logit_scale.exp()).half()

    with torch.no_grad():
        save_file({"faces": embed(FACES), "others": embed(OTHERS)}, PROMPTS_FILE)


if __name__ == "__main__":
    main()
