"""The taste method for `rate` questions: a graded response model. `method.py` takes these steps in order.

1. `fit`: learn each picture's loadings and the offsets of its answers.
2. `pictures`: choose the pictures that reduce the traits' posterior variance most.
3. `answer_weights`: regress each trait on taste and on the answers to those pictures.
"""
