"""A static site with trees, the lessons and practice questions. It needs no server.

The engine computes all of it beforehand. Its scripts only choose what to show, and draw it with
the same elements as the app.
"""

from treestep.export.site.contents import files
from treestep.export.site.folder import check, to_zip, write
from treestep.export.site.trees import caution, keys

__all__ = ["caution", "check", "files", "keys", "to_zip", "write"]
