"""Speed beside the peers, as ratios from one run. Run `python3 build.py benchmark`."""
