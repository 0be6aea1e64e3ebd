"""The Visual BFI paper's method: view-based gradient boosted decision trees. `method.py` takes these steps in order.

1. `candidates`: find the concepts that the same people favor (section 4.1).
2. `shares`, `views`: make each concept a view of a person (section 3.1).
3. `boosting`: Algorithm 1 and Equation 1. `binning` and `growing` are its compiled core.
4. `options`: show a picture for each leaf of a tree, by Affinity Propagation (Figure 4).
5. `method`: make each tree a question, whose weights are those of Equation 2 (section 3.2).
"""
