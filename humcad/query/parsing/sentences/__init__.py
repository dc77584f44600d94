"""Whole sentences: their forms, whose slots hold phrases or other sentences, and what each form means."""
