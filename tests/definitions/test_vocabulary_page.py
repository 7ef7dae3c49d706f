from docs.generate_vocabulary import PAGE, page


def test_the_page_follows_the_docstrings():
    assert PAGE.read_text(encoding="utf-8") == page(), "run python docs/generate_vocabulary.py"
