"""What the user is told about a delivery to a live site."""

from processors.notes import NoteKind

EDITED = NoteKind("EditedOnSite", "It was edited on WordPress, so it is left alone; --force overwrites it.")
REMOVED = NoteKind(
    "RemovedOnSite",
    "It was trashed or deleted on WordPress, so it is not sent again; --post {number} sends it.",
)
UNPROVEN = NoteKind(
    "ChangeNotProven",
    "It is public, and nothing proves that this backup's changes to it are too, so it stays as it was. For "
    "new text, run again without --offline while the old blog shows it. Otherwise read the post, then run "
    "with --post {number} --status publish.",
)
LOOKALIKE = NoteKind(
    "AlreadyOnSite",
    "The site has a post with this title and time but without tistory2wp's mark, which is in the first "
    "block. It is left alone; --force adds this one beside it.",
)
MADE_PRIVATE = NoteKind(
    "MadePrivate", "It was public on your site, but the old blog hides it, so it is now private."
)
POST_REFUSED = NoteKind(
    "PostRefused",
    "The site refused this post ({reason}). A firewall may dislike code in it; pause it and run again.",
)
SENDING_FAILED = NoteKind(
    "SendingFailed",
    "A fault in tistory2wp kept this post from the site ({reason}); run with -v and report it with "
    "log.jsonl.",
)
TITLE_REFUSED = NoteKind(
    "TitleRefused",
    'The site refused its title ({reason}), so it is called "{title}" there, and this run did not publish '
    "it. Reword the title on WordPress, or pause the firewall and run again.",
)
FILE_REFUSED = NoteKind(
    "FileRefused",
    "The site refused {name} ({reason}); copy {saved} to wp-content/uploads/{path} on your host.",
)
FILE_REFUSED_EARLIER = NoteKind(
    "FileRefused",
    "{name} is not in the Media Library; unless you have done so, copy {saved} to wp-content/uploads/{path} "
    "on your host.",
)
FILE_NO_LONGER_USED = NoteKind(
    "FileNoLongerUsed", "The post no longer uses {url}, which stays in the Media Library until you delete it."
)
FILTERED = NoteKind(
    "ChangedByWordPress",
    "WordPress or a plugin changed the post when it was saved, as it does to frames unless you are an "
    "Administrator; verify tells what is missing.",
)
SLUG_CHANGED = NoteKind(
    "SlugChanged", "The site gave it the slug {slug}; run again to correct the links to it."
)
