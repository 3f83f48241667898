"""Side tables, looked up by key or synset. They change no fingerprint and no stored Doc."""
