"""Tables are read as people save them: their text, their numbers and their dates."""
