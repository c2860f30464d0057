"""Tell when a test fails by its own mistake, and not by a bug in the source.

An ordinary run only has doubts about a failure (doubts.py). A second run of the same files then
tries the cures and gives the reason (retrial.py).
"""
