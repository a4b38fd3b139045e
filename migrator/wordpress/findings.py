"""What can stand between the user and her site. Each finding names its cause and the way out."""

from collections.abc import Sequence
from dataclasses import dataclass

from migrator.config.settings import Route
from migrator.errors import UserError
from migrator.i18n import note_text
from processors.notes import Note, NoteKind

UNREACHABLE = NoteKind(
    "SiteUnreachable", "{url} cannot be reached ({reason}); check the address and your connection."
)
BAD_CERTIFICATE = NoteKind(
    "BadCertificate",
    "The https certificate of {url} is not valid ({reason}); ask your host to renew or install it.",
)
INSECURE = NoteKind(
    "InsecureAddress",
    "Over http anyone on the way can read your password. Use https://{host}. {remedy.allow_http}",
)
REDIRECTED = NoteKind("SiteRedirects", "{url} redirects to {new}. {remedy.use_site}")
NO_WORDPRESS = NoteKind(
    "NoWordPress",
    "No WordPress answers {api} at {url} ({reason}). Check the address, with its folder if it has "
    "one; if it is right, {api} is switched off or hidden behind a firewall page.",
)
OVERLOADED = NoteKind("SiteOverloaded", "{url} is down or overloaded ({reason}); try again later.")
SILENT = NoteKind(
    "SiteOverloaded", "The site does not answer. It may be down or overloaded; try again later."
)
OVER_TRAFFIC = NoteKind(
    "OverTraffic",
    "The site has used up its traffic quota ({reason}). Wait until it is renewed, which Cafe24 does daily, "
    "or reset it in your host's control panel.",
)
CHALLENGE = NoteKind(
    "HostChallenge",
    "Cafe24's bot blocking answers in WordPress's place, with a page that only a browser may pass. Switch "
    "its spam SHIELD off in Cafe24's hosting settings until the move is done. {remedy.use_import_files}",
)
CLOUDFLARE_CHALLENGE = NoteKind(
    "HostChallenge",
    "Cloudflare answers in WordPress's place, with a page that only a browser may pass. Switch Bot Fight "
    "Mode and Under Attack Mode off in its Security settings until the move is done. "
    "{remedy.use_import_files}",
)
WORDPRESS_COM = NoteKind(
    "WordPressCom",
    "This site is on WordPress.com, which takes posts only as import files. "
    "{remedy.use_import_files_with_media}",
)
FIREWALL = NoteKind(
    "Firewall",
    "A firewall or the host answers {api} in WordPress's place ({reason}). Ask the host to switch "
    "ModSecurity off until the move is done, or pause your security plugin. {remedy.use_import_files}",
)
FIREWALL_ON_POSTS = NoteKind(
    "Firewall",
    "A firewall refuses posts with blocks ({reason}). Ask the host to switch ModSecurity off until the move "
    "is done, or pause your security plugin. {remedy.use_import_files}",
)
FIREWALL_ON_PICTURES = NoteKind(
    "Firewall",
    "A firewall refuses pictures ({reason}). Ask the host to switch ModSecurity off until the move is done, "
    "or pause your security plugin. {remedy.use_import_files}",
)
SWITCHED_OFF = NoteKind(
    "RouteSwitchedOff", "{api} is switched off on this site ({reason}); allow it in your security plugin."
)
NO_APPLICATION_PASSWORDS = NoteKind(
    "NoApplicationPasswords",
    "The site offers no application passwords: WordPress allows them only over https, and security plugins "
    "such as Wordfence switch them off. Turn them on, or use XML-RPC with your login password.",
)
WORDFENCE = NoteKind(
    "NoApplicationPasswords",
    "The site offers no application passwords, which Wordfence switches off. Under Wordfence > All Options > "
    'Brute Force Protection, untick "Disable WordPress application passwords".',
)
WRONG_PASSWORD = NoteKind("WrongPassword", "The user name or password is wrong; check them and try again.")
LOGIN_PASSWORD = NoteKind(
    "WrongPassword",
    "That password is wrong for REST, which needs an application password, not your login password; "
    "make one in WordPress under Users > Profile.",
)
WRONG_PASSWORD_OR_HEADER = NoteKind(
    "WrongPassword",
    "Either the user name or password is wrong, or your host strips the Authorization header. Make "
    "a new application password; if that fails too, ask the host to pass the header on.",
)
WRONG_PASSWORD_OR_PLUGIN = NoteKind(
    "WrongPassword",
    "Either the user name or password is wrong, or a plugin keeps everyone out of REST ({reason}). Make a "
    "new application password; if that fails too, allow REST in your security plugin.",
)
HEADER_STRIPPED = NoteKind(
    "HeaderStripped",
    "Your password is right, but the host strips the Authorization header that carries it; save "
    "Settings > Permalinks once, or ask the host to pass the header on.",
)
HEADER_WITHOUT_RULE = NoteKind(
    "HeaderStripped",
    "The site has plain permalinks, for which WordPress writes no rule to pass on the Authorization header "
    'that carries your password. Under Settings > Permalinks, choose "Post name" and save.',
)
TOO_OLD = NoteKind(
    "WordPressTooOld", "This WordPress is too old for the blocks in your posts; update it to 6.3 or later."
)
MAY_NOT_PUBLISH = NoteKind(
    "UserLacksRights", "{user} may not publish posts or upload files; use an Administrator or Editor account."
)
LIMITED_BY_XMLRPC = NoteKind(
    "UserLacksRights",
    "Over XML-RPC, {user} may not create categories or see the whole site; "
    "use an Administrator or Editor account.",
)
TOO_FEW_RIGHTS = NoteKind(
    "UserLacksRights",
    "{user} may not do what this blog needs ({what}); use an Administrator or Editor account.",
)

API_NAMES = {Route.REST: "REST", Route.XMLRPC: "XML-RPC"}
_AVOIDED_BY_IMPORT_FILES = {
    kind.name
    for kind in (CHALLENGE, WORDPRESS_COM, FIREWALL, SWITCHED_OFF, NO_APPLICATION_PASSWORDS, HEADER_STRIPPED)
}


@dataclass(frozen=True)
class Finding:
    note: Note
    route: Route | None = None
    """The one route that it closes, if another may still work."""

    @property
    def is_avoided_by_import_files(self) -> bool:
        """Not where the user has only mistyped something, or need only wait."""
        return self.note.kind.name in _AVOIDED_BY_IMPORT_FILES


class SiteNotReadyError(UserError):
    def __init__(self, findings: Sequence[Finding], advice: Note | str = "") -> None:
        lines = [note_text(finding.note) for finding in findings]
        if len(findings) > 1:
            lines = [
                f"{API_NAMES[it.route]}: {line}" if it.route else line
                for it, line in zip(findings, lines, strict=True)
            ]
        super().__init__("\n".join([*lines, note_text(advice)]).strip())
        self.findings = findings
