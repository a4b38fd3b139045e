from processors.notes import NoteKind
from processors.ports import Gist, GistFile
from tests.support.conversion import convert
from tests.support.editor import invalid_blocks

PAGE = "https://gist.github.com/someone/0123abcd"
SCRIPT = f'<p>앞 <script src="{PAGE}.js"></script> 뒤</p>'
MAIN, HEADER = GistFile("a.cpp", "C++", "\nint a[b];\n\n  go();\x08\n"), GistFile("<b>.h", "", "#pragma once")


def with_gist(*files, error=None, **options):
    return convert(SCRIPT, fetch_gist=lambda address: Gist(files, error), **options)


def test_its_code_stands_above_its_link():
    result = with_gist(MAIN)
    texts = [node.text_content() for node in result.tree.iter("p", "pre")]
    assert texts == ["앞", "int a[b];\n\n  go();", PAGE, "뒤"]
    assert result.tree.cssselect(".gist-files .language-cpp") and result.kinds == []


def test_several_files_are_named():
    result = with_gist(MAIN, HEADER)
    assert result.tree.xpath(".//p/code/text()") == ["a.cpp", "<b>.h"]
    assert invalid_blocks({"gist": result.markup}) == []


def test_a_file_that_is_not_code_is_noted():
    result = with_gist(MAIN, GistFile("a.ipynb", "", ""))
    assert (len(result.tree.cssselect("pre")), result.kinds) == (1, ["EmbedLinked"])


def test_one_that_cannot_be_fetched_is_the_link_that_it_is_offline():
    result = with_gist(error=NoteKind("ClientError", "gone")())
    assert (result.markup, result.kinds) == (convert(SCRIPT).markup, ["EmbedLinked", "ClientError"])


def test_only_the_file_that_was_shown_is_asked_for_and_nothing_hidden_or_quoted():
    asked = []
    convert(
        f'<script src="{PAGE}.js?file=a%20b.py"></script><div hidden><script src="{PAGE}1.js"></script></div>'
        f'<textarea><script src="{PAGE}2.js"></script></textarea>'
        '<script src="https://gist.github.com.example/a/b.js"></script>',
        fetch_gist=lambda address: asked.append(address) or Gist(),
    )
    assert asked == [f"{PAGE}?file=a+b.py"]


def test_the_chosen_language_goes_only_to_code_that_names_none():
    result = with_gist(MAIN, HEADER, code_language="c#")
    assert [pre.get("class").split()[1] for pre in result.tree.iter("pre")] == [
        "language-cpp",
        "language-csharp",
    ]
    assert result.document.hits == {("code_language", ""): 1}
