import pytest
from werkzeug.datastructures import MultiDict

from migrator.config.selection import Selection
from migrator.config.settings import Formulas, Settings
from migrator.config.values import read_value
from migrator.ui.pages.review import changed_choices, excluded_posts, names_to_type, renamed_categories


@pytest.mark.parametrize(
    ("before", "ticked", "after"),
    [
        ([], {1, 2, 3, 5}, ["1-3", "5"]),
        (["2-4"], {2, 4}, ["2", "4"]),
        (["4-999999999"], {4, 5}, ["4-5", "7-999999999"]),
        (["5", "900"], {1, 5}, ["5", "900", "1"]),
        (["1-6"], set(), []),
    ],
)
def test_ticks_change_only_the_posts_that_the_form_lists(before, ticked, after):
    listed = set(range(1, 7))
    assert excluded_posts(Selection.parse(before), ticked, listed - ticked) == after


@pytest.mark.parametrize(
    ("typed", "renamed"),
    [
        ({"여행": "Travel"}, {"여행": ["Travel"]}),
        ({"영화": "영화/드라마"}, {"영화": ["영화/드라마"]}),
        ({"제주": "여행 > 제주"}, {"제주": ["여행", "제주"]}),
        ({"여행/제주": "봄->여름"}, {"여행/제주": ["여행", "봄->여름"]}),
        ({"여행": "Travel", "여행/제주": "Jeju"}, {"여행": ["Travel"], "여행/제주": ["Travel", "Jeju"]}),
        ({"여행/제주": "섬 > 제주"}, {"여행/제주": ["섬", "제주"]}),
        ({"여행/제주": "> 제주"}, {"여행/제주": ["제주"]}),
    ],
)
def test_a_new_name_is_saved_and_comes_back_as_typed(typed, renamed):
    assert renamed_categories(typed) == renamed
    settings = Settings(rename_categories=read_value("rename_categories", renamed, ""))
    assert names_to_type(settings) == {tuple(old.split("/")): new for old, new in typed.items()}


@pytest.mark.parametrize(
    ("saved", "is_ticked", "change"),
    [("auto", True, "blocks"), ("blocks", False, "auto"), ("text", False, None), ("auto", False, None)],
)
def test_a_box_leaves_a_value_that_it_does_not_stand_for(saved, is_ticked, change):
    form = MultiDict({"formulas": "on"} if is_ticked else {})
    changes = changed_choices(form, Settings(formulas=Formulas(saved)), [])
    assert changes == ({"formulas": change} if change else {})
