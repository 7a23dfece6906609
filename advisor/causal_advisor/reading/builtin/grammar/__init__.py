"""Words, sentences and phrases, and the ledger of which ones a rule has placed."""
