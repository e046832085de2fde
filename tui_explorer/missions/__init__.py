"""Goals and the judging of them: one mechanism for the campaign and for lab tasks. No screen is here."""
