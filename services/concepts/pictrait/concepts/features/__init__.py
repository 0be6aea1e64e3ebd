"""The 82 aesthetic features of a picture. Start at `extract.py`.

The wavelet and co-occurrence features treat hue as a plain number. So near-gray areas, and reds on both sides of hue 0,
read as texture. A picture smaller than the working size is enlarged, and has less fine texture than a larger copy.
"""
