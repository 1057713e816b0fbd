"""The functions of the language, in a file for each type of value. `table.py` lists them all."""
