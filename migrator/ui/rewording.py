"""The engine's messages name options and commands. In the app they name its steps and buttons instead.

A phrase is replaced in the English message, before it is translated, so the result has its own entry in the
catalogue. `tests/migrator/ui/test_rewording.py` finds any message that still needs a phrase here.
"""

import re

_ONE_POST = '"Move one post again" in step 5'
_PHRASES = {
    "run the same command again": "try again",
    "Run the same command again": "Try again",
    "The same command goes on": "Resume it in step 4",
    "run migrate again": "repeat step 4",
    "Run again without --offline or --post": "Repeat step 4",
    "Run again without --offline": "Repeat step 4",
    "run again without --offline": "repeat step 4",
    "run with -v and report it": "please report it",
    "verify tells": "the check in step 5 tells",
    " (--offline)": ", because the settings say offline = true",
    " or choose another --out": "",
    ", or choose another --out": "",
    "--out needs a folder": "move it away",
    "give --into a new or empty folder": "rename that folder and try again",
    "give --into a folder of its own": "change out in tistory2wp.toml",
    "--allow-host allows it": "To allow it, add it to allow_hosts in tistory2wp.toml",
    "--allow-host with --refresh allows it": "To allow it, add it to allow_hosts in tistory2wp.toml",
    # Step 1
    "the first --blog address": "the blog's address in step 1",
    "that --blog is": "that the address in step 1 is",
    "check --blog": "check the blog's address",
    "Give the address with --blog": "Enter the address in step 1",
    "Say which one you mean with --blog NAME": "Enter that blog's address in step 1",
    "Run migrate with the backup that you mean and a new --out folder, then repeat this command with that "
    "--out": "Rename the folder out, repeat steps 3 and 4 with the backup that you mean, then try again",
    # Step 2
    " (--to {route})": "",
    "that --site is right": "the site's address in step 2",
    "use --site {new}": "use that address in step 2.",
    "set allow_http = true in tistory2wp.toml": "allow logging in without it in step 2",
    "use --to wxr": "choose import files in step 2",
    "--to wxr works without either": "Import files, which you can choose in step 2, need neither",
    "Or try --to {other}": "Or check the site again in step 2, which looks for another way in",
    "Use --to wxr, with --media-url": "Choose them in step 2, and set media_url in tistory2wp.toml",
    "--media-url is only for --to wxr": "media_url in tistory2wp.toml is only for import files",
    # Step 3
    "--strip-location removes the coordinates": "You can have the coordinates removed in step 3",
    "With --shrink-pictures": "Made lighter,",
    "Without --shrink-pictures": "Unless you choose lighter pictures in step 3",
    "add it to remove_lines in tistory2wp.toml": "tick it in step 3",
    'set formulas = "blocks" in the config': "choose math blocks in step 3",
    "--status publish makes every post": "Your choice makes every post that is moved now",
    "It is left out by {setting} in your settings": "It is left out by your choices in step 3",
    "{setting}: the backup has no category {name}; did you mean {close}?": "Your choices name the category "
    "{name}, which this backup does not have. Was it renamed? Correct the list of categories in step 3.",
    # Step 5
    "a post's number is the name of its folder": "the report shows each post's number after #",
    "--force overwrites it": f"{_ONE_POST} can overwrite it",
    "--force adds this one": f"overwriting under {_ONE_POST} adds this one",
    "--post {number} sends it": f"{_ONE_POST} sends it",
    "run with --post {number} --status publish": f"have it published under {_ONE_POST}",
    "run with --post {number}, or without --post": "move that post too, in step 4",
    "run undo --post {number}": "undo post {number} in step 5",
}
_PHRASE = re.compile("|".join(map(re.escape, sorted(_PHRASES, key=len, reverse=True))))


def reworded(message: str) -> str:
    return _PHRASE.sub(lambda found: _PHRASES[found[0]], message)
