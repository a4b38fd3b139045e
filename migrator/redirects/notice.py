"""The "this post has moved" notice for a Tistory skin. It only links: a script redirect risks a ban."""

import json
from collections.abc import Sequence
from html import escape

from migrator.model import PlannedPost
from migrator.redirects.old_posts import escaped, old_paths

_NOTICE = """\
<!-- tistory2wp: 스킨 편집 > html 편집에서 body 태그가 열리는 줄 바로 아래에 붙여 넣으세요. -->
<div id="tistory2wp-moved" style="position:relative;z-index:9999;padding:14px 16px;background:#fff8db;\
color:#222;font-size:16px;line-height:1.5;text-align:center">
  <span>블로그를 이사했습니다.</span>
  <a href="{home}" style="color:#0645ad;font-weight:bold;text-decoration:underline">새 블로그로 가기</a>
</div>
<script>
(function () {{
  var moved = {moved};
  var path = location.pathname.replace(/^\\/m\\//, "/").replace(/\\/$/, "");
  var entry = window.T && window.T.entryInfo;
  var address = entry && entry.entryId ? moved["/" + entry.entryId] : moved[path];
  if (!address) return;
  var notice = document.getElementById("tistory2wp-moved");
  notice.querySelector("span").textContent = "이 글은 새 블로그로 옮겼습니다.";
  notice.querySelector("a").textContent = "새 주소에서 읽기";
  notice.querySelector("a").href = address;
}})();
</script>
"""


def moved_notice(posts: Sequence[tuple[PlannedPost, str]], site: str) -> str:
    """Every page of the old blog carries this, so a post is listed by its number alone."""
    moved = {old_paths(planned)[0]: escaped(address) for planned, address in posts}
    return _NOTICE.format(home=escape(escaped(site)), moved=json.dumps(moved, indent=0))
