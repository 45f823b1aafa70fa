"""Pictures of a tree and of its table. They compute nothing that the tree knows."""
