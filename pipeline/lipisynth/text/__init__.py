"""Languages, labels, word lists and sampling."""
