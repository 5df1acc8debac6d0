"""Update rules, action choice and the one step loop that runs them."""
