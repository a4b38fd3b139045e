import re

from migrator.cli.remedies import REMEDIES as IN_THE_TERMINAL
from migrator.i18n import REMEDY
from migrator.ui.remedies import REMEDIES as IN_THE_APP
from tests.support.app import app_tab, configure
from tests.support.backups import Entry, write_backup
from tools.translations import written_messages

NEVER_IN_THE_APP = (
    "Give the address of your WordPress site",  # step 2 comes first
    "Choose another with --port",  # the app has not started
    "Akismet is paused",  # it is shown on the site
    "This command makes them public",  # its report shows no commands
    "Go to the command",
)
MESSAGES = [
    text
    for place, text, context in written_messages()
    if isinstance(text, str) and not context and not place.startswith("migrator/cli/")
]


def test_no_message_sends_the_user_of_the_app_to_a_terminal():
    messages = [REMEDY.sub("", text) for text in MESSAGES if not any(map(text.count, NEVER_IN_THE_APP))]
    assert len(messages) > 200
    assert [text for text in messages if re.search(r"(?<!\w)--?[a-z]|\bcommand\b", text)] == []


def test_both_front_ends_word_every_remedy():
    asked_for = {found[2] for text in MESSAGES for found in REMEDY.finditer(text)}
    assert asked_for and asked_for <= IN_THE_TERMINAL.keys() == IN_THE_APP.keys()


def test_each_front_end_has_its_own_remedy_in_korean_too(cli, home):
    configure(
        backup=str(write_backup(Entry(1))), site="https://new.example", to="wxr", offline=True, lang="ko"
    )
    assert "--offline" in cli("migrate", "--dry-run").output
    with app_tab() as tab:
        for text in (tab.press("미리보기 만들기").text, tab.follow("보고서와 미리보기 열기").text):
            assert "offline = true" in text and "--offline" not in text
