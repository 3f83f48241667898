"""What to disambiguate: the words and phrases of a Doc, with their candidate senses."""
