"""How each command's results look in a terminal."""
