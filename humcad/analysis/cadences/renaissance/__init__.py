"""Cadences that are made by voices: cantizans, tenorizans and bassizans."""
