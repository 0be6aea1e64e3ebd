"""Write the concepts service's table of ImageNet classes and their hypernyms.

    python scripts/make_wordnet_table.py /usr/share/wordnet

The folder is WordNet 3.0's database, as in Debian's `wordnet-base`.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pictrait.concepts.classifier.spec import classifier_spec
from pictrait.concepts.hypernyms import LEVELS, TABLE
from pictrait.runtime.inference.weights import find_weights
from pictrait.runtime.settings import Settings

# A label is its synset's lemmas, and ImageNet's classes are in the order of their ids, so a class is the next synset
# with its lemmas. For these, ImageNet's list of ids has a later synset with the same lemmas.
LATER_SENSES = {
    "beaker": "n02815834",
    "bib": "n02834397",
    "bow": "n02879718",
    "cannon": "n02950826",
    "cloak": "n03045698",
    "envelope": "n03291819",
    "half track": "n03478589",
    "library": "n03661043",
    "monitor": "n03782006",
    "planetarium": "n03956157",
    "rotisserie": "n04111531",
    "spatula": "n04270147",
    "spider web, spider's web": "n04275548",
    "groom, bridegroom": "n10148035",
    "corn": "n12144580",
}


@dataclass(frozen=True)
class Synset:
    lemmas: list[str]
    hypernym: str


def read_nouns(path: Path) -> tuple[list[str], dict[str, Synset]]:
    """The license notice, and the synsets in the order of their ids."""
    notice, synsets = [], {}
    for line in path.read_text().splitlines():
        if line.startswith(" "):
            notice.append(line.strip().partition(" ")[2])
            continue
        fields = line.partition("|")[0].split()
        lemmas = [lemma.replace("_", " ") for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        synsets[f"n{fields[0]}"] = Synset(lemmas, f"n{fields[fields.index('@') + 1]}" if "@" in fields else "")
    return notice, synsets


def class_ids(labels: list[str], synsets: dict[str, Synset]) -> list[str]:
    remaining = iter(synsets.items())
    return [
        next(id for id, synset in remaining if ", ".join(synset.lemmas) == label and LATER_SENSES.get(label, id) == id)
        for label in labels
    ]


def distinct_names(ids: list[str], synsets: dict[str, Synset]) -> dict[str, str]:
    """Each concept's first lemma. Namesakes, such as the two cranes, also get their hypernym's."""
    uses = Counter(synsets[id].lemmas[0].casefold() for id in ids)
    names = {id: synsets[id].lemmas[0] for id in ids}
    return {
        id: name if uses[name.casefold()] == 1 else f"{name} ({synsets[synsets[id].hypernym].lemmas[0]})"
        for id, name in names.items()
    }


def main(wordnet: Path) -> None:
    notice, synsets = read_nouns(wordnet / "data.noun")
    labels = json.loads((find_weights(classifier_spec(), Settings.load().cache).folder / "config.json").read_bytes())[
        "id2label"
    ]
    levels = [class_ids([labels[str(index)] for index in range(len(labels))], synsets)]
    while len(levels) < LEVELS:
        levels.append(sorted({synsets[id].hypernym for id in levels[-1]} - {""}))
    names = distinct_names(list(dict.fromkeys(id for level in levels for id in level)), synsets)
    lines = [f"# {line}".rstrip() for line in notice]
    lines += ["#", "# Id, name and first hypernym. The first 1,000 rows are the classifier's outputs, in order."]
    for id, name in names.items():
        hypernym = synsets[id].hypernym
        lines.append(f"{id}\t{name}\t{hypernym if hypernym in names else '-'}")
    TABLE.write_text("\n".join(lines) + "\n")
    print(f"{[len(level) for level in levels]} concepts by level, {len(names)} distinct, in {TABLE}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
