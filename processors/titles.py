"""Pages put their site's name into their title, before or after a separator."""

import re

TITLE_SEPARATOR = re.compile(r" [-–—•·] | ?(?:\||::?) ")
