"""What a message asks of the user, in the app's words. `cli/remedies.py` has the same in the terminal's."""

from migrator.i18n import N_

_ALLOW_HOST = N_("To allow it, add it to allow_hosts in tistory2wp.toml.")

REMEDIES = {
    "run_again": N_("Try again to go on."),
    "run_later": N_("Try again later."),
    "run_after": N_("Try again after {time}; it goes on where it stopped."),
    "then_run_again": N_("Then try again; it goes on from here."),
    "migrate_again": N_("Repeat step 4."),
    "ask_old_blog": N_("Repeat step 4 while the old blog is up."),
    "go_online": N_("To have it asked, remove offline = true from tistory2wp.toml."),
    "report_fault": N_("Please report it with log.jsonl."),
    "show_all": "",
    "other_out": N_("You can choose another folder with out in tistory2wp.toml."),
    "other_into": N_("Rename that folder and try again."),
    "separate_into": N_("Change out in tistory2wp.toml."),
    "other_port": N_("Choose another with --port."),  # the app has not started, so this is read in a terminal
    "allow_host": _ALLOW_HOST,
    "allow_host_and_refresh": _ALLOW_HOST,
    "give_blog": N_("Enter the blog's address in step 1."),
    "check_blog": N_("Check the blog's address in step 1."),
    "choose_blog": N_("Enter the address of the one that you mean in step 1."),
    "choose_backup": N_(
        "Rename the folder out, repeat steps 3 and 4 with the backup that you mean, then try again."
    ),
    "check_site": N_("Check the site's address in step 2."),
    "use_site": N_("If that is your site, use that address in step 2."),
    "allow_http": N_("If the site has no https, allow logging in without it in step 2."),
    "use_import_files": N_("You can move by import files instead: choose them in step 2."),
    "use_import_files_with_media": N_(
        "Choose them in step 2, and set media_url in tistory2wp.toml for the pictures."
    ),
    "try_other_route": N_("Or check the site again in step 2, which looks for another way in."),
    "drop_media_url": N_("Remove media_url from tistory2wp.toml."),
    "shrink_pictures": N_("You can choose lighter pictures in step 3."),
    "strip_location": N_("To have the coordinates removed, delete strip_location from tistory2wp.toml."),
    "copy_remote_pictures": N_("You can have them copied in step 3."),
    "remove_line": N_("To leave one out, tick it in step 3."),
    "formula_blocks": N_("To have them drawn, choose math blocks in step 3."),
    "correct_setting": N_("Correct your choices in step 3."),
    "left_out_by": N_("You can change that in step 3."),
    "find_number": N_("The report shows each post's number after #."),
    "overwrite": N_('"Move one post again" in step 5 can overwrite it.'),
    "take_page": N_('Overwriting under "Move one post again" in step 5 moves that version all the same.'),
    "add_beside": N_('Overwriting under "Move one post again" in step 5 adds this one beside it.'),
    "send_post": N_('"Move one post again" in step 5 sends it.'),
    "send_as_public": N_(
        'Otherwise read the post, then have it published under "Move one post again" in step 5.'
    ),
    "publish_by_number": "",
    "move_linked_post": N_("Move that post too, in step 4."),
    "undo_post": N_("To take it off the site, undo post {number} in step 5."),
    "verify": N_("The check in step 5 tells what is missing."),
    "publish": N_("When you have read them, publish them in step 5."),
    "move": N_("When the preview looks right, go on to step 4."),
    "finish": N_('Press "Finish the site" in step 5.'),
    "go_live": N_('"Look at the site" in step 5 tells what is left to do.'),
}
