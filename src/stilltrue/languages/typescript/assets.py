"""What stylesheets, pages and documents load.

These are not sources of the graph, since a test may read one as data. So a script that imports one
is linked straight to all that it leads to.
"""

import re
from functools import cache

from stilltrue.languages.imports import Project, folder_of
from stilltrue.languages.typescript.flags import ADDRESS
from stilltrue.languages.typescript.markup import STYLESHEETS, style_references
from stilltrue.languages.typescript.scanner import scan
from stilltrue.languages.typescript.specifiers import Specifiers
from stilltrue.languages.typescript.testing import PAGES, is_source

_MDX_IMPORT = re.compile(
    r"""^(?:import|export)\s(?:[^'";]{0,500}?from\s*+)?['"]([^'"\n]++)""", re.M
)
_GRAPHQL_IMPORT = re.compile(r"""^#[ \t]*+import\s[^'"\n]*+['"]([^'"\n]++)""", re.M)
_READ = (*STYLESHEETS, *PAGES, ".mdx", ".graphql", ".gql")


class Assets:
    def __init__(self, project: Project, specifiers: Specifiers) -> None:
        self._project = project
        self._specifiers = specifiers
        self._named_by = cache(self._read)
        self.needed_by = cache(self._follow)
        self._loaded_in = cache(self._follow_pages)

    def loaded_by_pages(self, folder: str) -> list[str]:
        """Return the scripts that a browser may run for a test in this folder."""
        packages = self._specifiers.locator.packages
        home = packages.owner(folder)
        while home and not self._loaded_in(home):  # browser tests may be a package of their own
            home = packages.owner(folder_of(home))
        return self._loaded_in(home)

    def _follow_pages(self, home: str) -> list[str]:
        pages = [file for file in self._specifiers.listing.under(home) if file.endswith(PAGES)]
        return sorted({file for page in pages for file in self.needed_by(page) if is_source(file)})

    def _follow(self, asset: str) -> list[str]:
        """Return the files that an asset names, and those that the assets among them do."""
        files, seen = [asset], {asset}
        for file in files:  # it grows
            if file.endswith(_READ):
                files += sorted(self._named_by(file) - seen)
                seen |= self._named_by(file)
        return files[1:]

    def _read(self, asset: str) -> set[str]:
        text, folder = self._project.read(asset) or "", folder_of(asset)
        if asset.endswith(STYLESHEETS):
            named = [(path, flags) for _, path, _, flags in style_references(text)]
        elif asset.endswith(PAGES):
            named = [(path, flags or ADDRESS) for path, _, _, flags in scan(asset, text)]
        else:
            imports = _MDX_IMPORT if asset.endswith(".mdx") else _GRAPHQL_IMPORT
            named = [(path, 0) for path in imports.findall(text)]
        meanings = (self._specifiers.meaning(folder, path, flags) for path, flags in named)
        return {file for meaning in meanings for files in meaning for file in files}
