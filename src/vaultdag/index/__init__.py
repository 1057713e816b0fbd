"""The index: what each file says, what links to it and what reads it, kept up to date by edits.

To ask questions, start with `index.py`. To see how it is updated, start with `refresh.py`.
"""
