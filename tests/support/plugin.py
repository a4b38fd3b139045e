"""The plugin that `migrate` wrote, in a real WordPress."""

from pathlib import Path

import lxml.html
import msgspec
import requests

from migrator.tistory.profile import PROFILE_FILE, BlogProfile

PLUGIN = Path("out/redirects/tistory-redirects.zip")
PROFILE = BlogProfile(
    proofs=(("google-site-verification", "her-google-proof"), ("naver-site-verification", "0a1b2c")),
    adsense="ca-pub-1111222233334444",
    analytics="G-HERS12345",
    read_at=1,
)


def save_profile():
    """As if an earlier run had read it from the old blog."""
    Path("out").mkdir(exist_ok=True)
    Path("out", PROFILE_FILE).write_bytes(msgspec.json.encode(PROFILE))


def install_plugin(wordpress):
    wordpress.php(f"""
        require_once ABSPATH . 'wp-admin/includes/class-wp-upgrader.php';
        $upgrader = new Plugin_Upgrader(new Automatic_Upgrader_Skin());
        $upgrader->install(hex2bin('{bytes(PLUGIN.resolve()).hex()}'), ['overwrite_package' => true]);
        if (activate_plugin($upgrader->plugin_info())) exit(1);""")


def page_at(url, session=requests):
    return lxml.html.fromstring(session.get(url, timeout=60).text)


class Dashboard:
    """The owner's browser. The test site takes `url` for its address, whichever that is."""

    def __init__(self, url, user="admin"):
        self.session = requests.Session()
        self.settings_url = f"{url}/wp-admin/options-general.php?page=tistory_redirects"
        self._url = url
        self.session.post(f"{url}/wp-login.php", {"log": user, "pwd": user}, allow_redirects=False)

    def open(self):
        """Returns the plugin's notices."""
        page = page_at(f"{self._url}/wp-admin/profile.php", self.session)
        return "".join(
            it.text_content() for it in page.xpath("//*[contains(@class, 'notice')][contains(., 'Tistory')]")
        )

    def save_settings(self, *, off=(), **fields):
        (form,) = page_at(self.settings_url, self.session).xpath("//form[@class='wrap']")
        values = {name: value for name, value in form.form_values() if name not in off}
        return self.session.post(self.settings_url, values | fields).text
