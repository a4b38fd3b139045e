from migrator.extract.extraction import extract_article

__all__ = ["extract_article"]
