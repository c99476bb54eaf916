"""Everything between a link and a picture."""
