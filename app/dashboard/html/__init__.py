"""The regions of the page as HTML. The site builder and the live page call the same functions."""
