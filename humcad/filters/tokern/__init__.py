"""`tokern`: what it does besides the conversion, which the reader of sources does for every command."""
