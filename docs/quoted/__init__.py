"""Check the figures that the docs quote against the result tables.

Each module without a leading underscore is a study. Its `passages(read)` yields pairs of a page and the text that the
page must hold, where `read` opens a table by its path in the results folder. No result is typed in: names and cells
may be, to say what is quoted. A pair from `table` is a CSV file of docs/tables and its whole text.
"""
