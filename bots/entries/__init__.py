"""What an author hands in is found, unpacked and loaded here."""
