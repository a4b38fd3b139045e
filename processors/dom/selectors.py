"""CSS selectors that the user wrote."""

from functools import cache

from lxml import etree


@cache
def selector_path(selector: str) -> str:
    """The XPath of the descendants that it selects. Raises ValueError if it is no selector."""
    from cssselect import HTMLTranslator, SelectorError

    try:
        path = HTMLTranslator().css_to_xpath(selector, prefix="descendant::")
        etree.Element("body").xpath(path)  # a namespace is refused only here
    except (SelectorError, etree.XPathError, RecursionError) as error:
        raise ValueError(str(error)) from None
    return path
