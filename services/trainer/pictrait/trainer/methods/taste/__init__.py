"""The taste model, which is the default method. `method.py` takes these steps in order.

1. `basis`: describe each picture by the principal components of its features and embedding.
2. `factors`: learn the pictures' loadings and the people's tastes, from the preferences in `likelihoods`.
3. `trait_weights`: regress each trait on taste.
4. `questions`: choose the questions that reduce the traits' posterior variance most.
"""
