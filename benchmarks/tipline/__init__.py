"""How well and how fast pictures, speech, chats and saved pages are read."""
