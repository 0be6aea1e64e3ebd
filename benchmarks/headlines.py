"""How many held-out people get a headline from the Big Five deck, and how often their full scales bear it out."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measure import public_data
from pictrait.api.quiz.v1.attempts_pb2 import Result
from pictrait.quiz.attempts.reading import add_headline, trait_result
from pictrait.scoring.stored import rules_of, scorer_of
from pictrait.trainer.deck.cards import read_cards
from pictrait.trainer.deck.content import with_words
from pictrait.trainer.deck.fit import fit_deck
from pictrait.trainer.deck.inventory import read_inventory


@dataclass(frozen=True)
class Headlines:
    """named: the share of people whose headline names a trait. The others are shares of those people.

    all_agree: every named trait's full scale is strictly on the named side of the median. first_agrees: the first's is.
    by_chance: `all_agree` if each headline is given to another person.
    """

    named: float
    all_agree: float
    first_agrees: float
    by_chance: float


def measure(inventory):
    """The deck is fitted on half of the people and taken by the other half, both ways round."""
    scales = inventory.study([card.item for card in read_cards()])
    rng = np.random.default_rng(0)
    half = rng.permutation(len(scales.traits)) % 2 == 0
    results = [*held_out_results(inventory, half), *held_out_results(inventory, ~half)]
    true_sides = np.sign(scales.traits - np.median(scales.traits, axis=0))
    true_sides = np.concatenate([true_sides[half], true_sides[~half]])
    named = [person for person, result in enumerate(results) if result.headline_traits]
    own = [agreements(results[person], true_sides[person]) for person in named]
    others = [agreements(results[one], true_sides[other]) for one, other in zip(named, np.roll(named, 1), strict=True)]
    return Headlines(
        len(named) / len(results),
        np.mean(list(map(all, own))),
        np.mean([each[0] for each in own]),
        np.mean(list(map(all, others))),
    )


def agreements(result, true_sides):
    traits = [result.traits[name] for name in result.headline_traits]
    return [true_sides[trait.position] == (1 if trait.side == "high" else -1) for trait in traits]


def held_out_results(inventory, tested):
    """Each tested person answers the cards that the deck asks of them, as they answered those items."""
    with threadpool_limits(1):
        content = with_words(fit_deck(only(inventory, ~tested)))
    [form] = content.forms
    items = {card.image: card.item for card in read_cards()}
    given = np.column_stack([inventory.answers[items[question.picture.image]][tested] for question in form.questions])
    rules, scorer = rules_of(form), scorer_of(form)
    attempts = [[] for _ in given]
    for _ in range(rules.length):
        for answers, own, position in zip(attempts, given, rules.next_questions(attempts), strict=True):
            answers.append((position, (int(own[position]) - 1,)))
    scores = scorer.score(attempts)
    for estimates in np.stack([scores.score, scores.low, scores.high], axis=2):
        result = Result()
        for position, (trait, estimate, norms) in enumerate(zip(content.traits, estimates, scorer.norms, strict=True)):
            result.traits[trait.name].CopyFrom(trait_result(trait, position, estimate, norms, norms))
        add_headline(result)
        yield result


def only(inventory, people):
    answers = {item: values[people] for item, values in inventory.answers.items()}
    covariates = {name: np.asarray(values)[people].tolist() for name, values in inventory.covariates.items()}
    return replace(inventory, answers=answers, covariates=covariates)


def main():
    found = measure(read_inventory(public_data() / "spi"))
    print(f"A headline names a trait for {found.named:.1%} of held-out people.")
    print(f"For {found.all_agree:.1%} of those, every named trait's full scale lies on that side of the median.")
    print(f"For the first trait alone it is {found.first_agrees:.1%}.")
    print(f"With someone else's headline it is {found.by_chance:.1%}.")


if __name__ == "__main__":
    main()
