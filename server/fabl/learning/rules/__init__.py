"""Update rules, a file a family."""
