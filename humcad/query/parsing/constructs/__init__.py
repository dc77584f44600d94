"""What a phrase can name. Each construct is one rule, whose signature declares the terms that it takes."""
