"""A package, so that its tests can share one browser, which closes before other tests begin."""
