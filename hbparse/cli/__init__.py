"""One thin file a command. Heavy imports wait inside each, so that `--help` is instant."""
