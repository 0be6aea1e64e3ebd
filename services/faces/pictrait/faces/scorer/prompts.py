"""The texts that a crop is compared with. `python -m pictrait.faces.scorer.prompts` stores their embeddings."""

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

from pictrait.faces.scorer.backbone import backbone_spec
from pictrait.faces.scorer.texts import PROMPTS_FILE

SUBJECTS = {
    "bare": (
        "a person's face", "a man's face", "a woman's face", "a child's face", "a baby's face", "an old person's face",
        "a blurry human face", "a person wearing glasses", "a person wearing a hat or a headscarf", "a smiling person",
        "a young man, a headshot", "a young woman, a headshot", "a bearded man", "a person with a neutral expression",
        "a person with long hair", "a person wearing a fur hood", "a person in a fur coat",
        "a person wearing a fur hat",
    ),
    "covered": (
        "a person wearing a face mask", "a person wearing a surgical mask", "a person with a black mask over the mouth",
        "a person with a scarf over the mouth and nose", "a person covering the face with a hand",
        "a face with a black bar over the eyes", "a blindfolded person", "a person wearing a veil over the face",
        "a person wearing sunglasses",
    ),
    # Nothing like a human face.
    "unlike": (
        "an animal", "a dog's face", "a cat's face", "a monkey's face", "an ape", "a bird", "an insect", "a fish",
        "a reptile", "a plant", "food", "a building", "a vehicle", "a sign", "an object", "the sky", "nothing",
        "an abstract pattern",
    ),
    # Like a face, part of one, or often beside one.
    "near": (
        "a toy", "an emoji", "a statue", "a texture", "a blurry background", "clothing", "a hand", "an ear", "an eye",
        "a mouth", "a neck", "a woman's eye", "a man's eye", "one eye and an eyebrow",
    ),
}  # fmt: skip

# For each attribute, pairs of words for the high and the low end of its scale.
OPPOSITES = {
    "age": "old/young elderly/youthful aged/juvenile",
    "aggressive": "aggressive/peaceful hostile/gentle violent/meek",
    "alert": "alert/drowsy attentive/sleepy awake/tired",
    "angry": "angry/calm furious/content irritated/relaxed",
    "attractive": "attractive/unattractive beautiful/ugly good-looking/plain-looking",
    "babyfaced": "baby-faced/mature-looking childlike/adult boyish/rugged",
    "calm": "calm/agitated relaxed/tense serene/nervous",
    "caring": "caring/uncaring compassionate/callous nurturing/cold",
    "competent": "competent/incompetent capable/incapable skilled/inept",
    "confident": "confident/insecure self-assured/timid bold/hesitant",
    "cute": "cute/ugly adorable/repulsive sweet/harsh",
    "dominant": "dominant/submissive powerful/weak assertive/timid",
    "dorky": "dorky/cool nerdy/stylish awkward/suave",
    "egotistic": "egotistic/humble arrogant/modest vain/unassuming",
    "emotional": "emotional/unemotional sensitive/stoic expressive/impassive",
    "familiar": "familiar/unfamiliar recognizable/unknown well-known/strange",
    "feminine": "feminine/masculine womanly/manly female/male",
    "friendly": "friendly/unfriendly warm/cold approachable/unapproachable",
    "happy": "happy/unhappy cheerful/sad joyful/miserable",
    "healthy": "healthy/unhealthy fit/sickly vigorous/ill",
    "interesting": "interesting/boring fascinating/dull intriguing/bland",
    "kind": "kind/unkind nice/mean gentle/cruel",
    "masculine": "masculine/feminine manly/womanly male/female",
    "memorable": "memorable/forgettable distinctive/ordinary striking/unremarkable",
    "outgoing": "outgoing/shy extroverted/introverted sociable/withdrawn",
    "responsible": "responsible/irresponsible dependable/careless conscientious/reckless",
    "sad": "sad/happy gloomy/cheerful miserable/joyful",
    "smart": "smart/stupid intelligent/unintelligent clever/foolish",
    "smug": "smug/humble conceited/modest arrogant/unassuming",
    "threatening": "threatening/harmless dangerous/safe intimidating/gentle",
    "trustworthy": "trustworthy/untrustworthy honest/dishonest reliable/unreliable",
    "typical": "typical/unusual ordinary/strange average-looking/odd-looking",
    "weird": "weird/normal strange/ordinary odd/typical",
    "well-groomed": "well-groomed/unkempt neat/scruffy tidy/disheveled",
}


def a_person_who_is(word: str) -> str:
    return f"{'an' if word.startswith((*'aeiou', 'honest')) else 'a'} {word} person"


def main() -> None:
    spec = backbone_spec()
    model = AutoModel.from_pretrained(spec.source, revision=spec.revision)
    tokenizer = AutoTokenizer.from_pretrained(spec.source, revision=spec.revision)

    def embed(texts: list[str]) -> torch.Tensor:
        tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
        embeddings = torch.nn.functional.normalize(model.text_model(tokens["input_ids"]).pooler_output)
        return torch.mul(embeddings, model.logit_scale.exp())

    def direction(pairs: str) -> torch.Tensor:
        high, low = zip(*(map(a_person_who_is, pair.split("/")) for pair in pairs.split()), strict=True)
        return (embed(list(high)) - embed(list(low))).mean(dim=0)

    with torch.no_grad():
        stored = {name: embed([f"a close-up photo of {one}." for one in group]) for name, group in SUBJECTS.items()}
        stored |= {f"direction/{name}": direction(pairs) for name, pairs in OPPOSITES.items()}
    save_file({name: tensor.half() for name, tensor in stored.items()}, PROMPTS_FILE)


if __name__ == "__main__":
    main()
