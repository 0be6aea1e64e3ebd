"""The taste model, which is the default method. `method.py` takes these steps in order.

1. `factors`: learn the pictures' loadings and the people's tastes, from the preferences in `likelihoods`.
2. `trait_weights`: regress each trait on taste.
3. `direct_effects`: find the pictures that tell of a trait by themselves. `trait_model` joins these three steps.
4. `questions`: choose the questions that reduce the traits' posterior variance most.
"""
