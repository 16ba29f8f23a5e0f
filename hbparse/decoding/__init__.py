"""From sentences to trees: joins the engine to the transition and graph decoders."""
