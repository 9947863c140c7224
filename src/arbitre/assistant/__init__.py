"""The assistant: a model asks for tools, the gate runs them, the arbiter checks the answer."""
