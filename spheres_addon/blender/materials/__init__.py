"""Each look has its nodes here, and `library` makes materials of them."""
