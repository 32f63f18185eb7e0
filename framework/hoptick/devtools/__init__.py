"""The developer tools: inspector, rewind, live reload and test generation."""
