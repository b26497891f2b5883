"""`make bench`: scorelog beside its peers and the bare floor, in one run."""
