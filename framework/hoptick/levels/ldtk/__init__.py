"""The reader of LDtk projects."""
