"""`fabl.train` and `fabl.check`, with their pictures and links.

To train a built-in learner must load no homework, lab or web code, so `training` imports those where it uses them.
"""
