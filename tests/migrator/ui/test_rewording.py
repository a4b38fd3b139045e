import re

from migrator.ui.rewording import reworded
from tests.support.app import app_tab, configure
from tests.support.backups import Entry, write_backup
from tools.translations import engine_messages

NEVER_IN_THE_APP = (
    "Give the address of your WordPress site",  # the steps' order rules out these two
    "Give the blog's address",
    "only by their own number",  # ticks are such numbers
    "-v shows all",
    "is not a host",  # the settings are checked earlier
    "Port {port}",
    "This command makes them public",  # its report shows no commands
)


def test_no_message_sends_the_user_of_the_app_to_a_terminal():
    messages = [reworded(text) for text in engine_messages() if not any(map(text.count, NEVER_IN_THE_APP))]
    assert len(messages) > 200
    assert [text for text in messages if re.search(r"(?<!\w)--?[a-z]|\bcommand\b", text)] == []


def test_pages_and_reports_are_reworded_in_korean_too(home):
    configure(
        backup=str(write_backup(Entry(1))), site="https://new.example", to="wxr", offline=True, lang="ko"
    )
    with app_tab() as tab:
        for text in (tab.press("미리보기 만들기").text, tab.follow("보고서와 미리보기 열기").text):
            assert "설정이 offline = true" in text and "--offline" not in text
