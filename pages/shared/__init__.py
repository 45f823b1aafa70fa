"""What the pages share: the visitor's work, the router and common widgets."""
