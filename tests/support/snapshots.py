"""What a WordPress holds, as text that another one can be filled from."""

import json

_TABLES = ("posts", "postmeta", "terms", "term_taxonomy", "term_relationships", "comments")
_TAKE = """
global $wpdb;
$rows = fn($table) => $wpdb->get_results("SELECT * FROM {{$wpdb->$table}}", ARRAY_A);
echo json_encode(array_combine({tables}, array_map($rows, {tables})));
"""
_RESTORE = """
global $wpdb;
foreach (json_decode(hex2bin('{tables}'), true) as $table => $rows) {{
    $wpdb->query("DELETE FROM {{$wpdb->$table}}");
    foreach ($rows as $row) $wpdb->insert($wpdb->$table, $row) or exit(1);
}}
"""


def take_snapshot(site):
    """Files are kept by their paths alone."""
    uploads = site.root / "wp-content/uploads"
    snapshot = {
        "url": site.url,
        "files": sorted(path.relative_to(uploads).as_posix() for path in uploads.rglob("*.*")),
        "tables": json.loads(site.php(_TAKE.format(tables=list(_TABLES)))),
    }
    return json.dumps(snapshot, ensure_ascii=False, indent=0) + "\n"


def restore_snapshot(site, text):
    """The content keeps its addresses, as after a change of domain."""
    snapshot = json.loads(text)
    tables = json.dumps(snapshot["tables"])
    site.php(_RESTORE.format(tables=tables.encode().hex()))
    for name in snapshot["files"]:
        path = site.root / "wp-content/uploads" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"stand-in")
