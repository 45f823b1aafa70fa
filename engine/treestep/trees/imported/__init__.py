"""A tree that scikit-learn fitted, copied node for node.

Models are read by their public attributes, so scikit-learn itself is never imported.
"""
